# shellcheck shell=bash disable=SC2154 # scripts/try-on-macos sets the variables.
# Trials in the real terminals.

install_terminals() {
  brew install --quiet --cask iterm2 ghostty
  xattr -dr com.apple.quarantine /Applications/iTerm.app /Applications/Ghostty.app
  # Each would ask about updates, in a window that takes the keys.
  defaults write com.googlecode.iterm2 SUEnableAutomaticChecks -bool false
  defaults write com.mitchellh.ghostty SUEnableAutomaticChecks -bool false
}

# check_dictionary BUNDLE_ID APP
# Every name in the tests' model of an application must be in its real dictionary.
check_dictionary() {
  local version
  version=$(defaults read "$2/Contents/Info" CFBundleShortVersionString)
  sdef "$2" >"$out/$1.sdef"
  node src-tauri/tests/osascript/check-dictionary.mjs "$1" "$version" "$out/$1.sdef" \
    /System/Library/ScriptingDefinitions/CocoaStandard.sdef
}

# try_terminal BUNDLE_ID APP
# Agents ask in two tabs. Going to each must bring it the keyboard, and its title must end its row.
try_terminal() {
  local folder=$RUNNER_TEMP/$1 name row
  allow_automation "$1"
  open "$2"
  wait_until "$1" is_in_front "$1"
  sleep 5
  for name in first second; do
    mkdir -p "$folder/$name"
    press_command t
    sleep 3
    type_line "cd $folder/$name"
    type_line "$PWD/scripts/lib/macos/asking-agent $bridge"
    wait_until "the $name request" status_has "any(.waiting[]; .message == \"Run: $1/$name\")"
  done
  for name in first second; do
    open -b com.apple.finder
    wait_until "Finder" is_in_front com.apple.finder
    row=".waiting[] | select(.message == \"Run: $1/$name\") | .id"
    "$bridge" go "$("$bridge" status --json | jq -r "$row")" | tee /dev/stderr | grep -q '^Went to'
    type_line yes
    wait_until "the keys to reach the $name tab" test -s "$folder/$name/typed"
    wait_until "its title to end the request" \
      status_has "all(.sessions[]; .message != \"Run: $1/$name\" or .state == \"working\")"
  done
  check_dictionary "$@"
}
