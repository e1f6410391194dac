#!/usr/bin/env bash
# Checks that each wrong use of AMP_STRUCT fails to compile, and says why. The argument is the include folder.
set -euo pipefail

errors=$("${CXX:-c++}" -std=c++20 -DAMP_COMPILED -fsyntax-only -I"$1" -x c++ - 2>&1 <<'SOURCE' || true
#include "amp/lang/memory/registration.hpp"

struct hidden_in_padding { char a, b; int c; };
AMP_STRUCT(hidden_in_padding, a, c)

struct misordered { int a, b; };
AMP_STRUCT(misordered, b, a)

struct unregistered { int a; };
struct nested { unregistered inner; };
AMP_STRUCT(nested, inner)

struct pair { int key, val; };
AMP_STRUCT(pair, key, val)

union either { int whole; float fraction; };
AMP_STRUCT(either, whole, fraction)

struct not_empty { char letter; };
AMP_STRUCT(not_empty)

template <class T> struct incomplete { T a, b, c, d, e; };
AMP_STRUCT_TEMPLATE((class T), (incomplete<T>), a, b, c, d)
amp::val<incomplete<int>> instance;
SOURCE
)

for expected in 'only 2 names|binds to 3|decomposes into 3' 'order of their declaration' \
  'Register a nested struct first' 'cannot be called val' 'A union cannot be registered' 'is not empty' \
  'only 4 names|binds to 5|decomposes into 5'; do
  if ! grep -Eq "error.*($expected)" <<<"$errors"; then
    printf 'No error matches "%s" in:\n%s\n' "$expected" "$errors"
    exit 1
  fi
done
