// `std::mdspan`, where the standard library has it.
#pragma once

#include <version>

#ifdef __cpp_lib_mdspan
#include <mdspan>
#endif
