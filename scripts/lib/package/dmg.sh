# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables.
# The .dmg. Not yet run on a Mac.

package_dmg() {
  bundle_for_macos
  cp "$universal/bundle/dmg/Deskpoke_${version}_universal.dmg" "$out"
}

bundle_for_macos() {
  [[ ${universal:-} ]] && return
  # A workflow passes a missing secret as an empty variable, which the bundler would try to use.
  local variable
  for variable in "${!APPLE_@}"; do
    [[ ${!variable} ]] || unset "$variable"
  done
  build_for_macos
  unpack_linux_bridges
  local file for_hosts=
  for file in "$hosts"/*; do
    for_hosts+="\"Resources/${file##*/}\": \"$file\", "
  done
  bundle --bundles app,dmg --target universal-apple-darwin --config "{\"bundle\": {\"macOS\": {\"files\": {
    $for_hosts\"Resources/LICENSE\": \"$PWD/LICENSE\", \"Resources/THIRD-PARTY.txt\": \"$universal/THIRD-PARTY.txt\"}}}}"
  codesign --verify --deep --strict "$universal/bundle/macos/Deskpoke.app"
}
