// Functions that live in other binaries and translation units than their caller.
#pragma once

#include <amp/amp.hpp>
#include <string>
#include <vector>

#if !defined(_WIN32)
#define FROM_LIBRARY [[gnu::visibility("default")]]
#elif defined(doubling_EXPORTS)
#define FROM_LIBRARY __declspec(dllexport)
#else
#define FROM_LIBRARY
#endif

using change = amp::val<int> (*)(const amp::val<int>&);

FROM_LIBRARY amp::val<int> twice(const amp::val<int>& number);
FROM_LIBRARY void change_each(amp::array_view<int> numbers, change how);
FROM_LIBRARY int last_through_new_view(std::vector<int>& source);
FROM_LIBRARY amp::accelerator default_in_library();
FROM_LIBRARY std::string cache_in_library();

amp::val<int> successor(const amp::val<int>& number);
