// Lets the library's non-template code be either inline or compiled once.
//
// A header `x.hpp` declares such code with AMP_DETAIL_API and ends by including its definitions, `x.ipp`, unless
// AMP_COMPILED is defined. The target ampcl::compiled defines it and builds every `.ipp` file.
#pragma once

#ifdef AMP_COMPILED
#define AMP_DETAIL_API
#else
#define AMP_DETAIL_API inline
#endif

// Keeps a large or rarely called function from slowing its callers down.
#ifdef __GNUC__
#define AMP_DETAIL_NOINLINE [[gnu::noinline]]
#elif defined(_MSC_VER)
#define AMP_DETAIL_NOINLINE __declspec(noinline)
#else
#define AMP_DETAIL_NOINLINE
#endif

// Lets a dynamic linker join the copies of a variable or of an exception's type, even in shared libraries that hide
// their symbols by default.
#if defined(__GNUC__) && !defined(_WIN32)
#define AMP_DETAIL_EXPORTED [[gnu::visibility("default")]]
#else
#define AMP_DETAIL_EXPORTED
#endif
