# shellcheck shell=bash disable=SC2154 # scripts/package sets the variables.
# What the .deb and the .rpm share.

# Leaves the programs in $programs, the files for /usr/share in $share, and those for
# /usr/lib/deskpoke in $hosts.
# build_for_linux KIND ZSH_FOLDER
build_for_linux() {
  install_packages "${build_packages[@]}" help2man
  build
  unpack_linux_bridges
  programs=$target/$profile share=$scratch/$1-share
  # The bundler writes into the app, which Linux refuses for a file that runs. A copy does not.
  cp "$programs/deskpoke-tray" "$programs/deskpoke-tray.copy"
  mv "$programs/deskpoke-tray.copy" "$programs/deskpoke-tray"
  write_manuals
  write_completions "$2"
  install -D -m 644 LICENSE "$share/doc/deskpoke/copyright"
  write_licences "$share/doc/deskpoke" "$(rustc --print host-tuple)"
  install -D -m 644 -t "$share/gnome-shell/extensions/deskpoke@deskpoke" \
    src-tauri/packaging/linux/gnome-extension/*
}

# compress FILE < TEXT
compress() { gzip --best --no-name | install -D -m 644 /dev/stdin "$share/$1"; }

write_manuals() {
  local manual=(help2man --no-info --include=src-tauri/packaging/linux/manual.h2m)
  "${manual[@]}" --name="let AI agents reach you at the desktop" "$programs/deskpoke" |
    compress man/man1/deskpoke.1.gz
  "${manual[@]}" --name="Deskpoke's tray app" "$programs/deskpoke-tray" |
    compress man/man1/deskpoke-tray.1.gz
}

# write_completions ZSH_FOLDER
write_completions() {
  local entry
  for entry in bash:bash-completion/completions/deskpoke "zsh:zsh/$1/_deskpoke" \
    fish:fish/vendor_completions.d/deskpoke.fish; do
    HOME=$scratch "$programs/deskpoke" completions "${entry%:*}" |
      install -D -m 644 /dev/stdin "$share/${entry#*:}"
  done
}
