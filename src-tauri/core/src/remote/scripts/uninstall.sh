# shellcheck shell=sh disable=SC2154 # install.rs sets the variables.
# Undoes install.sh. A program that was here before the link stays, and so do its entries.
status=0
if [ -x "$program" ] && [ -e "$copied" ] && [ ! -e "$before" ]; then
  "$program" setup --remove && "$program" monitor uninstall && rm -f "$program" || exit
elif [ -x "$program" ]; then
  "$program" monitor uninstall || exit
  [ ! -e "$before" ] || mv -f "$before" "$program" || exit
  status=16
fi
rm -f "$copied"
rmdir "$state" 2>/dev/null
exit $status
