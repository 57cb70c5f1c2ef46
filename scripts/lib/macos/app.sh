# shellcheck shell=bash disable=SC2154 # scripts/try-on-macos sets the variables.
# Trials of the app itself.

# install_app DMG
install_app() {
  local image=$RUNNER_TEMP/upgrade
  hdiutil attach "$1" -quiet -nobrowse -mountpoint "$image"
  rm -rf "$app"
  ditto "$image/Deskpoke.app" "$app"
  hdiutil detach -quiet "$image"
}

restart_app() {
  if status_has .app >/dev/null; then "$bridge" quit; fi
  open -n "$app" --args --hidden
  wait_until "the app" status_has .app
}

# Installs this package over the latest release while that runs, or over itself if there is none.
try_upgrade() {
  local previous=$dmg releases config=$HOME/.config/mcp-desktop-notification/config.yaml
  releases=$(gh release list --exclude-drafts --exclude-pre-releases --limit 1)
  if [[ $releases ]]; then
    previous=$RUNNER_TEMP/previous.dmg
    gh release download --pattern '*.dmg' --output "$previous"
  else
    say "There is no earlier release, so this package is installed over itself"
  fi
  "$bridge" quit
  install_app "$previous"
  mkdir -p "${config%/*}"
  echo 'attention: {keep_awake: true}' >"$config"
  restart_app
  "$bridge" setup claude-code

  install_app "$dmg"
  restart_app
  "$bridge" doctor --json >"$out/doctor-after-upgrade.json" || true
  jq -e 'any(.checks[]; .name == "app" and .status == "ok")' "$out/doctor-after-upgrade.json"
  # The hook that the earlier release wrote must still make a row.
  claude_event PermissionRequest |
    sh -c "$(jq -r '.hooks.PermissionRequest[0].hooks[0] | [.command] + (.args // [] | map(@sh)) | join(" ")' \
      ~/.claude/settings.json)"
  wait_until "the row of the earlier hook" status_has 'any(.waiting[]; .reason == "approval")'
  claude_event SessionEnd | "$bridge" hook claude-code
}

claude_event() {
  jq -n --arg name "$1" '{session_id: "upgrade", hook_event_name: $name, tool_name: "Bash",
    tool_input: {command: "make upgrade"}}'
}

is_kept_awake() { pmset -g assertions | grep "on behalf of Process ID $(pgrep -x deskpoke-tray)"; }
may_sleep() { ! is_kept_awake; }

# The setting is the one that was made before the upgrade.
try_keep_awake() {
  "$bridge" status --json | jq -r '.sessions[].id' | xargs -n 1 "$bridge" clear
  "$bridge" report working --agent trial --session awake
  wait_until "idle sleep to be blocked" is_kept_awake
  "$bridge" report "done" --agent trial --session awake
  wait_until "idle sleep to be allowed" may_sleep
}

has_window() { [[ $(system_events "exists window \"$1\" of process \"deskpoke-tray\"") == true ]]; }

try_windows() {
  open -b com.apple.finder
  wait_until "Finder" is_in_front com.apple.finder
  "$bridge" panel
  wait_until "the panel" has_window "Deskpoke panel"
  is_in_front com.apple.finder || fail "the panel took the focus."
  "$bridge" panel

  open "$app"
  wait_until "the window of an app that is opened again" has_window Deskpoke
  wait_until "that window to come forward" is_in_front dev.deskpoke.tray
  press_command q
  wait_until "Cmd+Q to quit" status_has '.app | not'
}
