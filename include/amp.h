// For sources written for C++ AMP: the library as `concurrency` and `Concurrency`, with `restrict(...)` defined away.
//
// Include this before any other header, so that it can hide POSIX's `index()`.
#pragma once

// With that function in sight, `index<2>` would be ambiguous under `using namespace concurrency`.
#if __has_include(<strings.h>)
#define index amp_posix_index
#include <strings.h>
#undef index
#endif

#include "amp/amp.hpp"

#define restrict(...)

// Not an alias, since other libraries and users' own code add to this namespace.
namespace Concurrency {
using namespace amp;
}

namespace concurrency = Concurrency;
