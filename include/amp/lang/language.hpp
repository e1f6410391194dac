// The whole kernel language.
#pragma once

#include "amp/lang/debug/assert.hpp"
#include "amp/lang/debug/printf.hpp"
#include "amp/lang/math/bits.hpp"
#include "amp/lang/math/complex_math.hpp"
#include "amp/lang/math/direct3d.hpp"
#include "amp/lang/math/half.hpp"
#include "amp/lang/math/math_derived.hpp"
#include "amp/lang/math/numeric_limits.hpp"
#include "amp/lang/memory/atomic.hpp"
#include "amp/lang/memory/pointer.hpp"
#include "amp/lang/memory/registration.hpp"
#include "amp/lang/memory/tile_static.hpp"
#include "amp/lang/memory/val_array.hpp"
#include "amp/lang/values/argument.hpp"
#include "amp/lang/values/basic_math.hpp"
#include "amp/lang/values/libcxx.hpp"
