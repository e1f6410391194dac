// `fibre`: a second stack, on which a work-item can stop at a barrier and later go on.
//
// `fibre(body)` makes one, and `resume()` runs it until it calls `suspend()` or `body` returns; the next `resume()`
// then starts `body` again. `body` must not throw, and must have returned before the fibre is destroyed.
#pragma once

#include <cstddef>  // Defines __GLIBC__.

// Sanitizers follow threads, but not ucontext.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(__GLIBC__)
#define AMP_DETAIL_THREAD_FIBRES
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define AMP_DETAIL_THREAD_FIBRES
#endif
#endif

#ifndef AMP_DETAIL_THREAD_FIBRES
#include "amp/host/context_fibre.hpp"
namespace amp::detail::host {
using fibre = context_fibre;
}
#else
#include "amp/host/thread_fibre.hpp"
namespace amp::detail::host {
using fibre = thread_fibre;
}
#endif
