// Geometry on short vectors and small square matrices, plain or val.
#pragma once

#include "amp/support/header_begin.inc"

#include "amp/amp.hpp"
#include "amp/graphics/matrix.hpp"
#include "amp/graphics/matrix_functions.hpp"
#include "amp/graphics/vector_functions.hpp"

// They are defined beside the vectors, where argument-dependent lookup finds them for plain ones too.
namespace amp {
using detail::vectors::abs, detail::vectors::clamp, detail::vectors::max, detail::vectors::min;
using detail::vectors::cross, detail::vectors::dot, detail::vectors::distance, detail::vectors::length;
using detail::vectors::determinant, detail::vectors::inverse, detail::vectors::transpose;
using detail::vectors::lerp, detail::vectors::normalize, detail::vectors::reflect;
}  // namespace amp

#include "amp/support/header_end.inc"
