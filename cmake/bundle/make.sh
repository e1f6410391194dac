#!/usr/bin/env bash
# Gathers built tests and benchmarks into a folder that runs on a machine with nothing but a GPU's driver.
#
# Usage: cmake/bundle/make.sh BUILD FOLDER     `cmake/run.sh bundle` builds the programs and calls this
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$1 folder=$2
most_megabytes=50
areas=(launching containers language control_flow backend algorithm linalg fft program graphics debugging porting devices
  peers runtime differential)

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# The cases of a test program that mean something on a GPU. Those left out start other programs, or need no device.
cases_of() {
  local filter='*' listing=(--list-test-names-only)
  [[ $1 != runtime ]] || filter='~[#processes]~[#direct]~[#faults]~[#slow_builds]'
  [[ $1 != differential ]] || filter='[driver]'
  [[ ! -e /usr/include/catch2/catch_all.hpp ]] || listing=(--list-tests --verbosity quiet)
  "$build/tests/test_$1" --filenames-as-tags "$filter" "${listing[@]}" || true # Catch2 2 exits with their number.
}

# A line is a program, a tab, and the name of a test case or the filter of a benchmark.
list_jobs() {
  local area
  for area in "${areas[@]}"; do
    cases_of "$area" | sed "s/^/test_$area\t/" | grep . || { echo "test_$area lists no cases." >&2 && exit 1; }
  done >"$stage/tests"
  # The largest tile is the likeliest to be refused, so it goes first.
  grep -F 'a tile of 1,024' "$stage/tests"
  grep -vF 'a tile of 1,024' "$stage/tests"
  rm "$stage/tests"
  "$build/bench/bench" --benchmark_list_tests | sed -E '/^$/d; s#^(core|odd|more)/([^/]*)/.*#/\2/#; s#^([a-z]+/).*#^\1#' | uniq |
    sed 's/^/bench\t/'
  if [[ -e $build/bench/bench_algorithms ]]; then
    "$build/bench/bench_algorithms" --benchmark_list_tests | grep -v /split/ | sed 's/.*/bench_algorithms\t^&$/'
  fi
}

# The C library has to be the machine's own, which its driver was built for. So does the C++ library, if it is new enough.
copy_libraries() {
  local name path
  while read -r name path; do
    case $name in
      libc.so.* | libm.so.*) ;;
      libstdc++.* | libgcc_s.*) cp "$path" "$stage/spare/$name" ;;
      *) cp "$path" "$stage/lib/$name" ;;
    esac
  done < <(ldd "$stage"/programs/* | awk '$2 == "=>" { print $1, $3 }' | sort -u)
}

mkdir -p "$stage"/{programs,lib,spare,baselines} "$folder"
for program in "${areas[@]/#/tests/test_}" examples/devices bench/bench bench/bench_algorithms; do
  [[ $program == bench/bench_algorithms && ! -e $build/$program ]] || strip -o "$stage/programs/${program##*/}" "$build/$program"
done
copy_libraries
cp "$here"/../../bench/baselines/*.{cl,inc} "$stage/baselines"
list_jobs >"$folder/jobs.txt"
tar --create --gzip --file "$folder/programs.tar.gz" --directory "$stage" .
cp "$here/run.sh" "$here/known_faults.txt" "$folder"
git -C "$here" describe --always --dirty >"$folder/version.txt" 2>/dev/null || echo unknown >"$folder/version.txt"

megabytes=$(du --summarize --block-size=1MB "$folder/programs.tar.gz" | cut -f 1)
echo "$folder has $megabytes MB. Copy it to the machine with the GPU, and run its run.sh."
((megabytes < most_megabytes)) || { echo "That is over the limit of $most_megabytes MB." >&2 && exit 1; }
