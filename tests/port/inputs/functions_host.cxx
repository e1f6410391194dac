#include "helpers.hxx"

float elsewhere(float x) restrict(amp, cpu) {
  int whole = x;
  return whole + 0.5f;
}

float weight_on_host(float x) { return weight(x); }
