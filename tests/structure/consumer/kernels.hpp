// Functions that live in other binaries and translation units than their caller.
#pragma once

#include <amp/amp.hpp>

[[gnu::visibility("default")]] void double_each(amp::array_view<int, 1> numbers);
int last_of(amp::array_view<int, 1> numbers);

// Traced in the shared library but defined in the program, which works only if the two share one tracer.
[[gnu::visibility("default")]] amp::val<int> twice(const amp::val<int>& number);
