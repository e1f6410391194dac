// For sources written for C++ AMP: `concurrency::fast_math` and `concurrency::precise_math`, which <amp.h> has already.
#pragma once

#include <amp.h>
