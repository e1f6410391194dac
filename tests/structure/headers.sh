#!/usr/bin/env bash
# Compiles each header alone. AMP_COMPILED keeps that cheap: ampcl::compiled builds the .ipp files that it leaves out.
set -euo pipefail

cd "$1"
find . -name '*.hpp' -o -name '*.h' | while read -r header; do
  echo "#include \"${header#./}\"" | "${CXX:-c++}" -std=c++20 -DAMP_COMPILED -I. -fsyntax-only -x c++ -
done
