# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables.
# The .rpm. It asks for libraries, not packages, so that it suits Fedora and openSUSE alike.

package_rpm() {
  build_for_linux rpm site-functions
  bundle --bundles rpm --config "$(rpm_requirements | jq --raw-input --null-input --arg share "$share" --arg hosts "$hosts" \
    '{bundle: {linux: {rpm: {depends: [inputs], files: {"/usr/share": $share, "/usr/lib/deskpoke": $hosts}}}}}')"
  local file
  file=$version-1.$(uname -m).rpm
  cp "$programs/bundle/rpm/Deskpoke-$file" "$out/deskpoke-$file"
}

# The bundler adds GTK and WebKit itself. The app opens the indicator library only when it runs.
rpm_requirements() {
  local glibc
  glibc=$(objdump -p "$programs"/deskpoke{,-tray} | grep -o 'GLIBC_[0-9.]*[0-9]' | sort -V | tail -1)
  printf '%s(64bit)\n' "libc.so.6($glibc)" 'libasound.so.2()' 'libayatana-appindicator3.so.1()'
}
