#!/usr/bin/env bash
# Makes each mistake of docs/mistakes.md, and checks that the error starts at its line and is the one that the page shows.
#
# Usage: mistakes.sh COMPILER ARCHIVE, where ARCHIVE is ampcl::compiled. The page's last mistake shows only when it runs.
set -euo pipefail
export LC_ALL=C  # Plain quotation marks.

compiler=$1
archive=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
page=docs/mistakes.md
mapfile -t lines < <(grep -n '^-' $page | cut -d: -f1)
compile=("$compiler" -DAMP_COMPILED -Iinclude -w -x c++)

fail() {
  printf '%s\n\n' "$@"
  exit 1
}

# Usage: expect_error LINE OUTPUT. The wording is held only for the compilers that the page quotes.
expect_error() {
  local message
  message=$(head -n 2 <<<"$2" | sed -nE "s|^$page:$1:([0-9]+: error:)? ||p")
  [[ -n $message ]] || fail "The error does not start at $page:$1:" "$2"
  "$compiler" --version | grep -qE '^(g|c)\+\+.* 12\.|clang version 14\.' || return 0
  tr '\n' ' ' <$page | tr -s ' ' | grep -qF -- "${message%% \[with*}" || fail "$page does not show this error:" "$message"
}

awk -v mistakes=1 -f tests/structure/snippets.awk $page >"$work/blocks"

# A failed assertion before each mistake parts its errors from those of the one before.
sed -e '1i #include <amp/amp.hpp>' -e 's/^namespace page_1 {/static_assert(false, "NEXT");\n&/' "$work/blocks" |
  "${compile[@]}" -std=c++20 -fsyntax-only - 2>"$work/errors" && fail "The mistakes compile."
for ((at = 0; at < ${#lines[@]} - 1; ++at)); do
  expect_error "${lines[at]}" "$(awk -v wanted=$((at + 1)) '
    /error.*NEXT/ { ++seen; next }
    seen == wanted && (started || /^[^ ].*: (error|In |note)|^In file/) { started = 1; print }' "$work/errors")"
done

{
  echo '#include <amp/amp.hpp>'
  echo '#include <cstdio>'
  awk -v last=${#lines[@]} '/^namespace page_1/ { ++seen } seen == last' "$work/blocks"
  echo "int main() try { page_1::block_${#lines[@]}(amp::array_view<int>(8), amp::array_view<int>(1)); }"
  echo 'catch (const amp::kernel_error& error) { std::puts(error.what()); }'
} | "${compile[@]}" -std=c++20 - -x none "$archive" -lOpenCL -pthread -o "$work/program"
expect_error "${lines[-1]}" "$(AMP_CHECK=1 "$work/program" 2>/dev/null)"

old_standard=$("${compile[@]}" -std=c++17 -fsyntax-only - <<<'#include <amp/amp.hpp>' 2>&1 || true)
grep -m 1 error <<<"$old_standard" | grep -q 'needs C++20' || fail "C++17 is not named as the cause:" "$old_standard"
