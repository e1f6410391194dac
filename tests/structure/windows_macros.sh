#!/usr/bin/env bash
# Checks that no macro of <windows.h> reaches the code of a header that the manual names, and that none is lost.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/mpi_flags.sh"
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# Those that a programmer might use as a name.
macros=('min(a,b)' 'max(a,b)' near far small hyper interface pascal cdecl exception_code exception_info
  IN OUT OPTIONAL CONST VOID ERROR DELETE IGNORE INFINITE ABSOLUTE RELATIVE)

for header in $(grep -ohE '<amp[a-z_/]*\.h(pp)?>' README.md docs/*.md | sort -u); do
  output=$({
    echo '#include <version>'
    printf '#define %s WINDOWS_MACRO\n' "${macros[@]}"
    echo "#include $header"
    echo "kept: ${macros[*]}"
  } | "${CXX:-c++}" -std=c++20 -Iinclude "${mpi_flags[@]}" -w -E -x c++ -)

  if awk '/^# [0-9]/ { file = $3 } /WINDOWS_MACRO/ && file ~ /^"include\// { print file ": " $0; found = 1 }
          END { exit !found }' <<<"$output"; then
    echo "$header uses those names. Put it between support/header_begin.inc and header_end.inc, or rename them."
    exit 1
  fi
  if ! grep -qE '^kept:( WINDOWS_MACRO)+$' <<<"$output"; then
    echo "$header does not give the macros back."
    exit 1
  fi
done
