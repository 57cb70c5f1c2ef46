# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables.
# The .msi and the portable zip, built on Linux: what the trials run under Wine is what ships.

package_msi() {
  install_packages wixl msitools
  build_for_windows
  unpack_linux_bridges
  cp "$hosts"/* "$scratch/windows"
  local msi=$out/Deskpoke_${version}_x64.msi
  scripts/lib/package/make-msi "$scratch/windows" "$version" "$msi"
  sign_for_windows "$msi"
}

package_zip() {
  install_packages zip
  build_for_windows
  unpack_linux_bridges
  cp "$hosts"/* "$scratch/windows"
  zip --quiet --junk-paths --filesync "$out/Deskpoke_${version}_x64_portable.zip" LICENSE "$scratch/windows"/*
}
