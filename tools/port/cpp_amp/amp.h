// C++ AMP's <amp.h>, with marks where ampcl's types differ.
#pragma once
#pragma clang system_header

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <future>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

// On a function: in ampcl its result is a val, on the host too.
#define AMP_PORT_VAL __attribute__((annotate("val")))
// On a function: it gives an element or a projection of an array or view.
#define AMP_PORT_SUBSCRIPT __attribute__((annotate("subscript")))
// On a function: its result is a val in a kernel, and plain on the host.
#define AMP_PORT_DEVICE_VAL __attribute__((annotate("device_val")))
// On a function: in ampcl it computes in the types of its arguments, which must therefore be converted first.
#define AMP_PORT_MATHS AMP_PORT_PREFERRED __attribute__((annotate("maths")))
// On a function: ampcl lacks it. The text is the way round.
#define AMP_PORT_ABSENT(advice) __attribute__((annotate("absent: " advice)))
// On a class: device data comes from it.
#define AMP_PORT_SOURCE __attribute__((annotate("source")))
// On a class: a val can hold it.
#define AMP_PORT_NUMBER __attribute__((annotate("number")))

namespace Concurrency {
// As the type of a parameter: in ampcl the argument cannot be a val.
typedef int host_int;
// As the type of a parameter: in ampcl it is a val, on the host too.
typedef int val_int;
}  // namespace Concurrency
namespace concurrency = Concurrency;

#include "parts/accelerators.h"
#include "parts/containers.h"
#include "parts/coordinates.h"
#include "parts/intrinsics.h"
