#!/usr/bin/env bash
# Installs one oracle or benchmark peer, unless it is there already, and prints its folder.
# The recipe, scripts/tools/NAME.sh, runs inside that empty folder.
set -euo pipefail

recipe="$(cd "$(dirname "$0")" && pwd)/tools/$1.sh"
tools="${TOOLS_DIR:-$(cd "$(dirname "$0")/.." && pwd)/target/tools}"
folder="$tools/$1"

if ! cmp -s "$recipe" "$folder/.recipe"; then
  echo "Installing $1 into $folder" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  (cd "$folder" && bash -euo pipefail "$recipe") >&2
  cp "$recipe" "$folder/.recipe"
fi
echo "$folder"
