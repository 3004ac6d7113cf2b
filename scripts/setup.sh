#!/usr/bin/env bash
# Installs what is missing, on Debian or macOS. Each level includes the one before it:
#   run    what the desk itself needs: a C compiler, git, ps, Chrome and a Japanese font
#   test   rsync, Dovecot, OpenSSL, rustfmt and clippy
#   peers  Python, Node.js 26 and micromamba, which fetch the oracles and benchmark peers
set -euo pipefail

level=${1:-run}
debian=()
brew=()

has() { command -v "$1" >/dev/null; }
# need DEBIAN_PACKAGE BREW_FORMULA TEST...
need() {
  if ! "${@:3}" >/dev/null 2>&1; then
    debian+=("$1")
    [ "$2" = - ] || brew+=("$2")
  fi
}
has_chrome() {
  has chromium || has chromium-browser || has google-chrome || has google-chrome-stable ||
    [ -d "/Applications/Google Chrome.app" ] || [ -d /Applications/Chromium.app ]
}
has_font() { fc-list | grep "$1"; }

need build-essential - has cc
need git git has git
need procps - has ps
need chromium google-chrome has_chrome
# macOS comes with Hiragino.
need fonts-noto-cjk - has_font "Noto Sans CJK"

if [ "$level" != run ]; then
  PATH=$PATH:/usr/sbin
  need rsync rsync has rsync
  need openssl - has openssl
  need dovecot-imapd dovecot has dovecot
  if ! cargo fmt --version >/dev/null 2>&1 || ! cargo clippy --version >/dev/null 2>&1; then
    echo "Installing rustfmt and clippy with rustup"
    rustup component add rustfmt clippy
  fi
fi

if [ "$level" = peers ]; then
  need python3-venv python python3 -c "import ensurepip"
  if ! node -e 'process.exit(parseInt(process.versions.node) < 26 ? 1 : 0)' 2>/dev/null; then
    echo "Node.js 26 or later is not on the PATH. It runs Astro, Wrangler and Playwright." >&2
    echo "Install it from nodejs.org or with Homebrew, and run this again." >&2
    exit 1
  fi
  if [ "$(uname)" = Darwin ]; then
    need - micromamba has micromamba
  elif ! has micromamba; then
    echo "micromamba is not on the PATH. It fetches Hugo, and Debian does not package it." >&2
    echo "Install it, as mamba's documentation describes, and run this again." >&2
    exit 1
  fi
fi

if [ "$(uname)" = Darwin ]; then
  if [ ${#brew[@]} -gt 0 ]; then
    echo "Installing with Homebrew: ${brew[*]}"
    brew install "${brew[@]}"
  fi
elif [ ${#debian[@]} -gt 0 ]; then
  if ! has apt-get; then
    echo "Install these, or their equivalents, and run this again: ${debian[*]}" >&2
    exit 1
  fi
  echo "Installing with apt-get: ${debian[*]}"
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq fontconfig "${debian[@]}" >/dev/null
  if [[ " ${debian[*]} " == *" dovecot-imapd "* && -d /run/systemd/system ]]; then
    echo "Turning off the mail server that Debian has just started: the tests start their own"
    "${as_root[@]}" systemctl disable --now dovecot
  fi
fi
