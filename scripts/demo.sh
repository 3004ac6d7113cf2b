#!/usr/bin/env bash
# Takes the Japanese example through a throwaway desk. On a terminal it goes on serving the page.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-$PWD/target}
desk=$target/demo
rm -rf "$desk"
mkdir -p "$desk/.home"
echo "listen: 127.0.0.1:0" >"$desk/henshubu.yaml"

# With none of the user's secrets, the demo can notify nobody.
unset XDG_CONFIG_HOME "${!HENSHUBU_@}"
henshubu=(env HOME="$desk/.home" "$target/debug/henshubu" --desk "$desk")

"${henshubu[@]}" watch 2>"$desk/watch.log" &
daemon=$!
trap 'kill "$daemon" 2>/dev/null; wait' EXIT
until grep -qs "the board is at" "$desk/watch.log"; do
  kill -0 "$daemon" 2>/dev/null || { cat "$desk/watch.log" >&2; exit 1; }
  sleep 0.1
done

echo
"${henshubu[@]}" submit --wait examples/one-mac-desk
echo
echo "What Chrome saw:"
printf '  %s\n' "$desk"/packages/*/checks/*.jpg
echo "The audit log: git -C $desk/packages log"

if [ -t 1 ]; then
  echo "The board: $(grep -o 'http://.*/board/' "$desk/watch.log")"
  echo "Serving until you press Ctrl-C."
  trap 'exit 0' INT
  wait "$daemon"
fi
