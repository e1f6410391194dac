#!/usr/bin/env bash
# Compiles each header with no other of ours before it. The build of ampcl::compiled covers the .ipp files.
#
# The costliest standard headers are precompiled, which makes this several times as quick.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/mpi_flags.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$1"

compile=(clang++ -std=c++20 -DAMP_COMPILED -DOMPI_SKIP_MPICXX -I. "${mpi_flags[@]}")
printf '#include <%s>\n' algorithm array chrono complex filesystem fstream functional future map memory mutex optional \
  set span stdexcept string unordered_map vector |
  "${compile[@]}" -fpch-instantiate-templates -x c++-header - -o "$work/standard.pch"

find . -name '*.hpp' -o -name '*.h' | while read -r header; do
  echo "#include \"${header#./}\"" | "${compile[@]}" -include-pch "$work/standard.pch" -fsyntax-only -x c++ -
done
