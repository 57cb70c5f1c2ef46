# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables.
# The .deb. It runs on the distribution that built it, and on later ones.

package_deb() {
  local maintainer="The Deskpoke contributors <${DEBEMAIL:-noreply@deskpoke.invalid}>"
  build_for_linux deb vendor-completions
  write_changelog
  install -D -m 644 src-tauri/packaging/linux/lintian-overrides "$share/lintian/overrides/deskpoke"

  bundle --bundles deb --config "{\"bundle\": {\"publisher\": \"$maintainer\", \"linux\": {\"deb\": {
    \"depends\": [\"$(libraries)\"], \"files\": {\"/usr/share\": \"$share\", \"/usr/lib/deskpoke\": \"$hosts\"}}}}}"
  local file
  file=${version}_$(dpkg --print-architecture).deb
  cp "$programs/bundle/deb/Deskpoke_$file" "$out/deskpoke_$file"
}

# The bundler adds GTK and WebKit itself. The app opens the indicator library only when it runs.
libraries() {
  install -D /dev/null "$scratch/debian/control"
  (cd "$scratch" && dpkg-shlibdeps -O "$programs"/deskpoke{,-tray} 2>/dev/null) |
    sed -E 's/^shlibs:Depends=/libayatana-appindicator3-1, /; s/, lib(gtk-3|webkit2gtk)-[^,]*//g'
}

write_changelog() {
  printf 'deskpoke (%s) stable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' \
    "$version" "$version" "$maintainer" "$(date --rfc-email)" | compress doc/deskpoke/changelog.gz
}
