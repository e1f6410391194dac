#!/usr/bin/env bash
# The checker must be silent on the project's own kernels. Usage: own_code.sh AMPCL_PORT programs|library
set -euo pipefail
shopt -s globstar
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source cmake/units.sh

if [[ $2 == programs ]]; then
  # The files that use these other libraries have no kernels of their own.
  mapfile -t sources < <(grep -LE '^#include <(X11/|boost/|clFFT|omp)' {examples,bench}/**/*.cpp)
else
  # The library's kernels are templates, which these instantiate.
  sources=(tests/{algorithm,fft,linalg}/*.cpp)
fi
write_unit unit "${sources[@]}"

read -ra mpi < <(pkg-config --cflags-only-I mpi-c | sed 's/-I/-isystem /g')
"$1" --check "$work/unit.cpp" -- -I. -Itests -Ibench -isystem /usr/include/stb "${mpi[@]}" -DOMPI_SKIP_MPICXX \
  '-DBENCH_SOURCE_FOLDER=""' '-DBENCH_MODULE_FOLDER=""'
