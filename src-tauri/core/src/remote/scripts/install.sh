# shellcheck shell=sh disable=SC2154 # install.rs sets the variables.
# Takes the program from stdin. Whatever fails, the host is left as it was.
new=$program.new old=$program.old
trap 'rm -f "$new" "$old"; rmdir "$state" 2>/dev/null' EXIT
trap exit HUP INT PIPE TERM

mkdir -p "${program%/*}" "$state" && cat >"$new" || exit 10
[ "$(wc -c <"$new")" -eq "$size" ] || exit 11
chmod 755 "$new" && "$new" --version >/dev/null || exit 12
if [ -e "$program" ]; then cp -pP "$program" "$old" || exit 10; fi
mv -f "$new" "$program" || exit 10

if "$program" monitor install && { [ -z "$with_setup" ] || "$program" setup; } && touch "$copied.new"; then
  # A program that was here before the link comes back when the link is removed.
  if [ -e "$old" ] && [ ! -e "$copied" ]; then mv -f "$old" "$before"; fi
  mv -f "$copied.new" "$copied"
  exit
fi
[ -e "$copied" ] || "$program" monitor uninstall
if [ -e "$old" ]; then
  mv -f "$old" "$program"
else
  "$program" setup --remove >/dev/null 2>&1
  rm -f "$program"
fi
exit 13
