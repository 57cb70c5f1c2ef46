# Tests every change on the three systems. A run by hand also builds the packages and tries each on
# its own system, and a tag such as v1.2.3 then drafts a release.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  test-linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The upgrade tests build earlier releases.
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - name: Let the tests make PID namespaces, which Ubuntu forbids to plain users
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test ${{ github.ref_type == 'tag' && '--all' || '' }}
      - run: scripts/check-targets
      - name: Run the tests that need root
        run: "cargo test --workspace --locked --test e2e -- --ignored strangers::"
        env:
          CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER: sudo --preserve-env

  # The tests that need a Linux desktop are not compiled on these.
  test-portable:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, windows-2022]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --workspace --locked --no-fail-fast

  # The oldest Ubuntu with WebKitGTK 4.1, since a package runs only on later systems.
  package-on-linux:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    container: ubuntu:22.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install Rust
        run: |
          # Ubuntu's image leaves out /usr/share/doc, where the licences are.
          rm -f /etc/dpkg/dpkg.cfg.d/excludes
          scripts/lib/apt-install curl ca-certificates
          curl --proto '=https' -fsSL https://sh.rustup.rs |
            sh -s -- -y --profile minimal --default-toolchain "$RUSTUP_TOOLCHAIN"
      - run: scripts/package deb rpm msi zip bridge
        env:
          DEBEMAIL: ${{ vars.DEBEMAIL }}
          WINDOWS_CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
      - uses: actions/upload-artifact@v4
        with:
          name: from-linux
          path: dist/*eskpoke*
          if-no-files-found: error
      - run: scripts/lib/package/make-older-msi dist/*.msi older.msi
      - uses: actions/upload-artifact@v4
        with:
          name: older-msi
          path: older.msi

  package-on-macos:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    needs: package-on-linux
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/download-artifact@v4
        with:
          name: from-linux
          path: from-linux
      - name: Take the bridges for Linux, which the bundle carries
        run: mkdir dist && mv from-linux/*-linux-*.tar.gz dist
      - run: scripts/package dmg bridge
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
      - uses: actions/upload-artifact@v4
        with:
          name: from-macos
          path: dist/*eskpoke*
          if-no-files-found: error

  try-on-linux:
    needs: package-on-linux
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: deb
            image: ubuntu:22.04
            install: >-
              apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends
              ./dist/*.deb dunst dbus xvfb xauth imagemagick jq fonts-dejavu-core
          - name: rpm
            image: fedora:43
            install: >-
              dnf install -y ./dist/*.rpm dunst dbus-daemon xorg-x11-server-Xvfb xorg-x11-xauth
              ImageMagick jq dejavu-sans-fonts
    runs-on: ubuntu-24.04
    container: ${{ matrix.image }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: from-linux
          path: dist
      - run: ${{ matrix.install }}
      - run: >-
          xvfb-run --auto-servernum dbus-run-session --
          bash -c 'dunst & deskpoke-tray --hidden & scripts/try-installed deskpoke trial'
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: trial-${{ matrix.name }}
          path: trial

  try-on-macos:
    needs: package-on-macos
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: from-macos
          path: dist
      - name: Install and try
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Deskpoke.app" /Applications/Deskpoke.app
          open /Applications/Deskpoke.app --args --hidden
          scripts/try-installed /Applications/Deskpoke.app/Contents/MacOS/deskpoke trial
      - name: Check that the archived bridge is the signed one
        run: |
          tar -xzf dist/*-macos-*.tar.gz -C "$RUNNER_TEMP"
          cmp "$RUNNER_TEMP/deskpoke" /Applications/Deskpoke.app/Contents/MacOS/deskpoke
          codesign --verify --strict "$RUNNER_TEMP/deskpoke"
      - name: Try an upgrade, the real terminals and real agents
        run: |
          hdiutil detach "$RUNNER_TEMP/image"
          scripts/try-on-macos dist/*.dmg trial
        env:
          GH_TOKEN: ${{ github.token }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: trial-dmg
          path: trial

  try-on-windows:
    needs: package-on-linux
    strategy:
      fail-fast: false
      matrix:
        kind: [msi, zip, agent]
    runs-on: windows-2022
    timeout-minutes: 20
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: from-linux
          path: dist
      - uses: actions/download-artifact@v4
        with:
          name: older-msi
          path: older
      - if: matrix.kind == 'agent'
        uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: src-tauri/packaging/windows/try-${{ matrix.kind }}.ps1
        shell: pwsh
        env:
          GH_TOKEN: ${{ github.token }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: trial-${{ matrix.kind }}
          path: trial

  # The .mcpb and the manifests are made of the packages from both machines.
  assemble:
    needs: [package-on-linux, package-on-macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: from-*
          merge-multiple: true
          path: dist
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: sudo scripts/lib/apt-install msitools ruby pipx
      - run: scripts/package mcpb
      - run: scripts/channels "$GITHUB_REPOSITORY" dist channels
      - run: scripts/check-channels channels
      - run: cp channels/* dist
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [test-linux, test-portable, try-on-linux, try-on-macos, try-on-windows, assemble]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
