#!/usr/bin/env bash
# Builds learning.cpp with these headers and with those of an earlier release, and compares their times.
#
# Usage: against_release.sh [COMMIT]     by default that of release 0.1.0
set -euo pipefail
export LC_ALL=C

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
commit=${1:-559db9f}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! git -C "$root" archive --output "$work/release.tar" "$commit" include; then
  echo "There is no commit $commit here, so learning is not compared with that release." >&2
  exit 1
fi
tar -xf "$work/release.tar" -C "$work"

# Usage: build NAME INCLUDE_FOLDER
build() {
  "${CXX:-c++}" -std=c++20 -O2 -I"$2" -I"$root" -I"$root/bench" "$root/bench/startup/learning.cpp" -lOpenCL -pthread \
    -o "$work/$1"
}

build release "$work/include" &
build current "$root/include"
wait $!
"$work/release" >"$work/release.times"
"$work/current" >"$work/current.times"
paste "$work/current.times" "$work/release.times" | awk -F '\t' '
  $2 < 0 { printf "%-38s refused\n", $1; next }
  $4 < 0 { printf "%-38s %9.3f ms, where the release refuses it after %.0f ms\n", $1, $2, -$4; next }
  { printf "%-38s %9.3f ms %6.1fx as fast as the release (%.3f ms)\n", $1, $2, $4 / $2, $4 }'
