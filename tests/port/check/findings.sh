#!/usr/bin/env bash
# The checker must report just those lines of inputs/ that end in "// finds RULE". Usage: findings.sh AMPCL_PORT
set -euo pipefail
tool=$1
cd "$(dirname "${BASH_SOURCE[0]}")/inputs"

# Usage: check STATUS ARGUMENT...
check() {
  local status=0
  output=$("$tool" --check "${@:2}") || status=$?
  ((status == $1)) || { echo "--check ${*:2} gave $status, and not $1: $output" && exit 1; }
}

check 1 kernels.cxx elsewhere.cxx
diff <(grep -n '// finds ' -- * | sed -E 's/^([^:]+:[0-9]+):.*finds /\1: /' | sort) <(cut -d: -f1-3 <<<"$output" | sort -u)
grep -Fx 'elsewhere.cxx:8: rule 1: `++count` changes the plain variable `count` (line 7) under a device condition (line 8). Make it an amp::val.' <<<"$output"
grep -F '`list.push_back(1)` changes plain data in `list`' <<<"$output"

check 2 does_not_compile.cxx
check 2 absent.cxx
