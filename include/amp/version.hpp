// The library's version, and the version of C++ that it needs. The build reads the numbers from here.
#pragma once

#define AMP_VERSION_MAJOR 0
#define AMP_VERSION_MINOR 1
#define AMP_VERSION_PATCH 0

/// One number to compare: 1.2.3 is 10203.
#define AMP_VERSION (AMP_VERSION_MAJOR * 10000 + AMP_VERSION_MINOR * 100 + AMP_VERSION_PATCH)

#ifndef __cpp_concepts
#error "ampcl needs C++20: compile with -std=c++20, or /std:c++20."
#include <ampcl needs C++20>  // Only a missing file stops a compiler, and spares the reader thousands of errors.
#endif
