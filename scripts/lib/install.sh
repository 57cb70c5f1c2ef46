# shellcheck shell=bash
# Installs what the scripts need and the machine lacks, and says so. Source it from the root folder.

target=${CARGO_TARGET_DIR:-$PWD/target}
tools=$target/tools

# shellcheck disable=SC2034 # The scripts that source this file choose among these.
{
  build_packages=(build-essential pkg-config libwebkit2gtk-4.1-dev
    libayatana-appindicator3-dev librsvg2-dev libasound2-dev)
  desktop_packages=(xvfb xauth dbus dunst xfce4-panel xfconf xfwm4 imagemagick libnotify-bin
    fonts-dejavu-core adwaita-icon-theme)
}

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

# version_at_least HAVE WANT
version_at_least() { printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif has sudo; then
    sudo "$@"
  else
    fail "this needs root, and sudo was not found. As root, run: $*"
  fi
}

# install_packages PACKAGE...
install_packages() {
  if ! has apt-get; then
    say "This is not Debian or Ubuntu, so install the equivalents of these yourself: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing with apt: ${missing[*]}"
  as_root "$PWD/scripts/lib/apt-install" "${missing[@]}"
}

install_rust() {
  local want
  want=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
  has rustup || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  has cargo && version_at_least "$(cargo --version | cut -d' ' -f2)" "$want" && return
  if has rustup; then
    say "Installing the stable Rust toolchain with rustup"
    rustup toolchain install stable
    export RUSTUP_TOOLCHAIN=stable
  else
    install_packages curl ca-certificates
    say "Installing Rust from rustup.rs into ~/.rustup and ~/.cargo"
    curl --proto '=https' -fsSL https://sh.rustup.rs | sh -s -- -y --no-modify-path
  fi
  hash -r
}

# install_node [OLDEST_VERSION]
# Debian 12 and Ubuntu 24.04 package a Node.js that is too old for ESLint.
# shellcheck disable=SC2120 # Most callers take the default.
install_node() {
  local want=${1:-20.19} release=v22.20.0 machine
  [[ -d $tools/node ]] && PATH=$tools/node/bin:$PATH
  has npm && version_at_least "$(node -p process.versions.node)" "$want" && return
  PATH=$tools/node/bin:$PATH
  if has micromamba; then
    say "Installing Node.js 22 from conda-forge into $tools/node"
    micromamba create --quiet --yes --prefix "$tools/node" --channel conda-forge nodejs=22 >&2
    return
  fi
  case $(uname -sm) in
    "Linux x86_64") machine=x64 ;;
    "Linux aarch64") machine=arm64 ;;
    *) fail "install Node.js $want or later, with npm, and try again." ;;
  esac
  install_packages curl ca-certificates
  say "Installing Node.js $release from nodejs.org into $tools/node"
  mkdir -p "$tools/node"
  curl --proto '=https' -fsSL "https://nodejs.org/dist/$release/node-$release-linux-$machine.tar.gz" |
    tar -xz --strip-components=1 -C "$tools/node"
}

# Debian 12 does not package it.
install_zellij() {
  local version=0.43.1
  PATH=$PATH:$tools/zellij/bin
  has zellij && return
  if has micromamba; then
    say "Installing zellij $version from conda-forge, into $tools/zellij"
    micromamba create --yes --quiet --prefix "$tools/zellij" --override-channels \
      --channel conda-forge zellij=$version
  else
    say "Building zellij $version from crates.io, into $tools/zellij"
    cargo install --locked --root "$tools/zellij" zellij@$version
  fi
}

# With the browser that shows it, and what types in that. Call install_node first.
install_code_server() {
  local version=4.114.0 prefix=$tools/code-server
  install_packages chromium xdotool
  PATH=$PATH:$prefix/launcher/bin
  has code-server && return
  say "Installing code-server $version into $prefix"
  if ! has micromamba; then
    npm install --global --prefix "$prefix/launcher" code-server@$version >&2
    return
  fi
  micromamba create --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge code-server=$version >&2
  # The package's own launcher keeps extensions outside the home folder, and splits its arguments.
  mkdir -p "$prefix/launcher/bin"
  printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$prefix/bin/node" \
    "$prefix/share/code-server/out/node/entry.js" >"$prefix/launcher/bin/code-server"
  chmod +x "$prefix/launcher/bin/code-server"
}

# install_npm_packages FOLDER
install_npm_packages() {
  local installed=$1/node_modules/.installed-lock.json
  cmp -s "$1/package-lock.json" "$installed" && return
  say "Installing with npm: the packages in $1/package.json"
  npm ci --prefix "$1" --no-audit --no-fund --loglevel=error >&2
  cp "$1/package-lock.json" "$installed"
}

# install_python_packages FOLDER
install_python_packages() {
  local installed=$1/.venv/installed-requirements.txt
  cmp -s "$1/requirements.txt" "$installed" && return
  say "Installing with pip, into $1/.venv: the packages in $1/requirements.txt"
  python3 -m venv --clear "$1/.venv"
  "$1/.venv/bin/pip" install --quiet --requirement "$1/requirements.txt"
  cp "$1/requirements.txt" "$installed"
}
