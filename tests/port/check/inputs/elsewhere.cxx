// Helpers that the kernels of another source file call.
#include "elsewhere.hxx"

amp::val<int> generator::next() { return state += step; }

amp::val<int> halvings(amp::val<int> x) {
  int count = 0;
  for (; x > 1; x /= 2) ++count;  // finds rule 1
  return count;
}

// No kernel calls this.
int digits_on_the_host(amp::val<int> x) {
  int count = 0;
  for (; x > 0; x /= 10) ++count;
  return count;
}
