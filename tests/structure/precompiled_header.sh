#!/usr/bin/env bash
# Checks that a tiled kernel compiles against a precompiled <amp/amp.hpp>.
# Usage: precompiled_header.sh CLANG
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile=("$1" -std=c++20 -DAMP_COMPILED -Iinclude -Itests)
"${compile[@]}" -w -x c++-header include/amp/amp.hpp -o "$work/amp.pch"
"${compile[@]}" -include-pch "$work/amp.pch" -fsyntax-only tests/programs/tile_templates.cpp
