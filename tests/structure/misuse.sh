#!/usr/bin/env bash
# Checks that the compiler points out each of these uses of views, and names the fix. The argument is the include folder.
set -euo pipefail

output=$("${CXX:-c++}" -std=c++20 -DAMP_COMPILED -fsyntax-only -I"$1" -x c++ - 2>&1 <<'SOURCE' || true
#include <amp/algorithm.hpp>

void rebinds_a_row(amp::array_view<int, 2> m) { m[0] = m[1]; }
void rebinds_a_row_in_a_kernel(amp::array_view<int, 2> m, amp::val<int> i) { m[i] = m[i + 1]; }
void gives_too_few_subscripts(amp::array_view<int, 4> a) { a(1, 2, 3) = 0; }
void gives_a_test_of_keys(amp::array_view<int> a) { amp::inclusive_scan_by_key(a, a, a, std::equal_to<>()); }
SOURCE
)

for expected in 'warning.*Use amp::copy' 'warning.*Copy in a loop' \
  'error.*one subscript for each dimension' 'error.*this one compares'; do
  if ! grep -Eq "$expected" <<<"$output"; then
    printf 'Nothing matches "%s" in:\n%s\n' "$expected" "$output"
    exit 1
  fi
done
