// The whole kernel language.
#pragma once

#include "amp/lang/argument.hpp"
#include "amp/lang/assert.hpp"
#include "amp/lang/atomic.hpp"
#include "amp/lang/basic_math.hpp"
#include "amp/lang/complex_math.hpp"
#include "amp/lang/direct3d.hpp"
#include "amp/lang/half.hpp"
#include "amp/lang/libcxx.hpp"
#include "amp/lang/math_derived.hpp"
#include "amp/lang/numeric_limits.hpp"
#include "amp/lang/pointer.hpp"
#include "amp/lang/printf.hpp"
#include "amp/lang/struct.hpp"
#include "amp/lang/tile_static.hpp"
#include "amp/lang/val_array.hpp"
