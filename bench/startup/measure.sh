#!/usr/bin/env bash
# Times what is paid once: compiling a program, learning a kernel, and building it or finding it in the cache.
#
# Usage: measure.sh FIRST_LAUNCH_PROGRAM [launch|compile]
set -euo pipefail
export LC_ALL=C

program=$1
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Usage: row NAME MILLISECONDS PEER MILLISECONDS
row() { awk -v ours="$2" -v theirs="$4" -v name="$1" -v peer="$3" \
  'BEGIN { printf "%-42s %8.0f ms %6.2fx as fast as %s (%.0f ms)\n", name, ours, theirs / ours, peer, theirs }'; }

# Usage: least COLUMN FILE
least() { cut -d ' ' -f "$1" "$2" | sort -g | sed -n 1p; }

uncached() { AMP_CACHE_DIR= POCL_KERNEL_CACHE=0 CUDA_CACHE_DISABLE=1 "$@"; }

time_launches() {
  export AMP_CACHE_DIR=$work/cache
  "$program" julia >/dev/null
  for _ in 1 2 3 4 5; do
    uncached "$program" julia >>"$work/cold"
    "$program" julia >>"$work/warm"
    uncached "$program" path_tracer >>"$work/tracer"
  done
  if grep -qv ' 0$' "$work/warm"; then echo "A second process built from source." >&2 && exit 1; fi
  row "Julia set, first result in a new process" "$(least 1 "$work/warm")" "with no cache" "$(least 1 "$work/cold")"
  row "Learning the path tracer" "$(least 1 "$work/tracer")" "its build" "$(least 2 "$work/tracer")"
}

# Usage: compile_time SOURCE [FLAG...]
compile_time() {
  local start=${EPOCHREALTIME/./}
  "${CXX:-c++}" -std=c++20 -O2 -I"$here/../../include" "${@:2}" -c "$here/$1" -o "$work/object.o" || return
  echo $(((${EPOCHREALTIME/./} - start) / 1000))
}

time_compiles() {
  local boost
  boost=$(compile_time add_with_boost.cpp)
  row "Compiling, with ampcl::compiled" "$(compile_time add_with_ampcl.cpp -DAMP_COMPILED)" Boost.Compute "$boost"
  row "Compiling, header-only" "$(compile_time add_with_ampcl.cpp)" Boost.Compute "$boost"
}

[[ ${2:-launch} != launch ]] || time_launches
[[ ${2:-compile} != compile ]] || time_compiles
