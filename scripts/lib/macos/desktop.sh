# shellcheck shell=bash disable=SC2154 # scripts/try-on-macos sets the variables.
# Acting as the person at a Mac, and waiting for the result.

# wait_until WHAT COMMAND...
wait_until() {
  local deadline=$((SECONDS + 30))
  until "${@:2}" >/dev/null; do
    ((SECONDS < deadline)) || fail "gave up waiting for $1. The list: $("$bridge" status)"
    sleep 0.5
  done
}

# status_has JQ_CONDITION
status_has() { "$bridge" status --json | jq -e "$1"; }

system_events() { osascript -e "tell application \"System Events\" to $1"; }

front_app() { system_events "get bundle identifier of first process whose frontmost is true"; }

is_in_front() { [[ $(front_app) == "$1" ]]; }

press_command() { system_events "keystroke \"$1\" using command down"; }

# type_line TEXT, which has no quote or backslash
type_line() { system_events "keystroke \"$1\" & return"; }

# allow_automation BUNDLE_ID
# Records the answer that a person gives in macOS's dialog, as the runner's image does for its own.
allow_automation() {
  sqlite3 "$HOME/Library/Application Support/com.apple.TCC/TCC.db" "INSERT OR REPLACE INTO access
    (service, client, client_type, auth_value, auth_reason, auth_version,
      indirect_object_identifier_type, indirect_object_identifier)
    VALUES ('kTCCServiceAppleEvents', 'dev.deskpoke.tray', 0, 2, 3, 1, 0, '$1')"
}
