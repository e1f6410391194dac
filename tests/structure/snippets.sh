#!/usr/bin/env bash
# Compiles the code in the named Markdown pages, or else in the README and the whole manual.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/mpi_flags.sh"
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

pages=("$@")
(($# > 0)) || pages=(README.md docs/*.md)

{
  printf '#include <%s>\n' amp.h array complex cstdint cstdio functional iostream numeric span string tuple utility vector
  awk -f tests/structure/snippets.awk "${pages[@]}"
} | "${CXX:-c++}" -std=c++20 -DAMP_COMPILED -Iinclude "${mpi_flags[@]}" -w -fsyntax-only -x c++ -
