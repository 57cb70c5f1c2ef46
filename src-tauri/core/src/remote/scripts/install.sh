# shellcheck shell=sh disable=SC2154,SC2317 # install.rs sets the variables, and a trap calls undo.
# Takes the program from stdin. Unless the desktop then says "keep", the host is left as it was.
new=$program.new old=$program.old is_swapped=''
undo() {
  trap '' HUP INT PIPE TERM
  exec >/dev/null 2>&1
  if [ -n "$is_swapped" ]; then
    [ -e "$old" ] || "$program" setup --remove
    [ -e "$copied" ] || "$program" monitor uninstall
    mv -f "$old" "$program" || rm -f "$program"
  fi
  rm -f "$new" "$old"
  rmdir "$state"
}
trap undo EXIT
trap 'exit 15' HUP INT PIPE TERM

mkdir -p "${program%/*}" "$state" && head -c "$size" >"$new" || exit 10
[ "$(wc -c <"$new")" -eq "$size" ] || exit 11
chmod 755 "$new" && "$new" --version >/dev/null || exit 12
if [ -e "$program" ]; then cp -pP "$program" "$old" || exit 10; fi
is_swapped=yes
mv -f "$new" "$program" || exit 10
"$program" monitor install </dev/null || exit 13
if [ -n "$with_setup" ]; then "$program" setup </dev/null || exit 13; fi

echo "$installed"
read -r answer && [ "$answer" = keep ] || exit 15
trap '' HUP INT PIPE TERM
is_swapped=''
# A program that was here before the link comes back when the link is removed.
if [ -e "$old" ] && [ ! -e "$copied" ]; then mv -f "$old" "$before"; fi
touch "$copied"
exit 0
