# shellcheck shell=sh disable=SC2154 # install.rs sets the variables.
# Undoes install.sh. A program that was here before the link stays, and so do its entries.
if [ -x "$program" ]; then
  "$program" monitor uninstall || exit
  if [ -e "$before" ]; then
    mv -f "$before" "$program" || exit
  elif [ -e "$copied" ]; then
    "$program" setup --remove && rm -f "$program" || exit
  fi
fi
rm -f "$copied"
rmdir "$state" 2>/dev/null
exit 0
