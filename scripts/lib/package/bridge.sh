# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables.
# Archives of `deskpoke` alone, for servers and containers, and the .mcpb that is made of them.

package_bridge() {
  local name=$out/deskpoke-$version
  if [[ $(uname) == Darwin ]]; then
    # Only the bundle's copy has the Developer ID signature, and is notarized.
    bundle_for_macos
    tar -czf "$name-macos-universal.tar.gz" LICENSE -C "$universal" THIRD-PARTY.txt \
      -C "$universal/bundle/macos/Deskpoke.app/Contents/MacOS" deskpoke
    return
  fi

  archive_linux_bridges
  install_packages zip
  build_for_windows
  zip --quiet --junk-paths --filesync "$name-windows-x86_64.zip" LICENSE \
    "$scratch/windows"/{deskpoke.exe,THIRD-PARTY.txt}
}

archive_linux_bridges() {
  [[ ${has_linux_archives:-} ]] && return
  install_packages build-essential musl
  local cpu triple
  for cpu in x86_64 aarch64; do
    triple=$cpu-unknown-linux-musl
    if [[ $cpu != $(uname -m) && ! -d $(rustc --print target-libdir --target $triple) ]] &&
      ! rustup target add $triple; then
      say "Leaving out the bridge for $cpu, since Rust's standard library for $triple is missing"
      continue
    fi
    # Rust's own linker serves the other CPU.
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_LINKER=rust-lld build_for $triple --no-default-features
    write_licences "$target/$triple/$profile" $triple --no-default-features
    tar -czf "$out/deskpoke-$version-linux-$cpu.tar.gz" --owner=0 --group=0 LICENSE \
      -C "$target/$triple/$profile" deskpoke THIRD-PARTY.txt
  done
  has_linux_archives=true
}

# Leaves in $hosts the bridges that `deskpoke remote add` copies. A Mac takes them from the archives
# that were built on Linux.
unpack_linux_bridges() {
  [[ ${hosts:-} ]] && return
  [[ $(uname) == Darwin ]] || archive_linux_bridges
  hosts=$scratch/hosts
  mkdir "$hosts"
  local archive cpu
  for archive in "$out/deskpoke-$version"-linux-*.tar.gz; do
    [[ -e $archive ]] || fail "run \`scripts/package bridge\` on Linux, and put its archives for Linux into $out."
    cpu=${archive##*-}
    tar -xOzf "$archive" deskpoke >"$hosts/deskpoke-linux-${cpu%.tar.gz}"
    tar -xOzf "$archive" THIRD-PARTY.txt >"$hosts/THIRD-PARTY-linux.txt"
  done
}

# Holds the bridge of each archive that is in $out, so a release adds those from another machine first.
package_mcpb() {
  compgen -G "$out/deskpoke-$version-*-*" >/dev/null || package_bridge
  has jq || install_packages jq
  has unzip || install_packages unzip
  install_node
  install_npm_packages src-tauri/packaging
  scripts/lib/package/make-mcpb "$out" "$version"
}
