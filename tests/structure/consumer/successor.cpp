// The program's second translation unit.
#include "kernels.hpp"

amp::val<int> successor(const amp::val<int>& number) { return number + 1; }
