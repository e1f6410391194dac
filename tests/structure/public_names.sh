#!/usr/bin/env bash
# Compares the macros and namespace-scope names that users can see with public_names.txt. With --print, lists them.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/mpi_flags.sh"
export LC_ALL=C
cd "$(dirname "${BASH_SOURCE[0]}")/../../include"

compile_all() {
  printf '#include <%s>\n' *.h amp/*.hpp |
    clang++ -std=c++20 -DOMPI_SKIP_MPICXX -I. "${mpi_flags[@]}" "$@" -x c++ -
}

# Names in capitals are template parameters. Users see the names of amp::detail::no_adl as members of amp.
public_names() {
  local spaces='clblast|direct3d|fast_math|graphics|mpi|opencl|precise_math'
  {
    compile_all -fsyntax-only -Xclang -ast-list | sed s/^amp::detail::no_adl::/amp::/ |
      grep -xE "amp::(($spaces)::)?[a-z][a-z_0-9]*"
    compile_all -dM -E | grep -oP '^#define \KAMP_(?!DETAIL_)\w+'
  } | sort -u
}

if [[ ${1:-} == --print ]]; then
  public_names
elif ! public_names | diff ../tests/structure/public_names.txt -; then
  echo "Put back each name marked <, since programs may use it. Move each marked > to amp::detail, or else to the"
  echo "manual and to tests/structure/public_names.txt."
  exit 1
fi
