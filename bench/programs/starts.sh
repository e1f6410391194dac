#!/usr/bin/env bash
# Times each program's first run in a new process: cold, with no cache of any kind, and warm, after an earlier process.
# Given a commit, it builds the same programs with that commit's headers, and compares.
#
# Usage: starts.sh BENCH_PROGRAMS [COMMIT]
set -euo pipefail
export LC_ALL=C

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: build_release COMMIT. It leaves out the variants, which use newer parts of the library.
build_release() {
  git -C "$root" archive "$1" include | tar -x -C "$work"
  (cd "$work/include" && find amp -name '*.ipp' | sed 's/.*/#include "&"/') >"$work/library.cpp"
  local compile=("${CXX:-c++}" -std=c++20 -w -DAMP_COMPILED -I"$work/include" -I"$root/bench" -c)
  (cd "$work" && "${compile[@]}" -O2 library.cpp) &
  (cd "$work" && find "$root/bench/programs" -name '*.cpp' ! -name 'fused_*' ! -name 'small_*' -print0 |
    xargs -0 "${compile[@]}" -O3 -march=native -fopenmp)
  wait $!
  "${CXX:-c++}" "$work"/*.o -fopenmp -lOpenCL -pthread -o "$work/release"
}

# Usage: first_runs PROGRAM NAME. Prints the cold time and the best of three warm ones.
first_runs() {
  local caches
  caches=$(mktemp -d -p "$work")
  export AMP_CACHE_DIR=$caches/ampcl POCL_CACHE_DIR=$caches/pocl CUDA_CACHE_PATH=$caches/cuda
  "$1" --first "$2" 2>/dev/null
  for _ in 1 2 3; do "$1" --first "$2"; done | sort -g | sed -n 1p
}

(($# < 2)) || build_release "$2"
for name in $("$1" --list | grep -v /); do
  echo "$name" $(first_runs "$1" "$name") $( (($# < 2)) || first_runs "$work/release" "$name") | awk '
    NF == 3 { printf "%-12s cold %6.0f ms   warm %5.0f ms\n", $1, $2, $3 }
    NF == 5 { printf "%-12s cold %6.0f ms, %4.1fx as fast as the release   warm %5.0f ms, %4.1fx\n", $1, $2, $4 / $2, $3, $5 / $3 }'
done
