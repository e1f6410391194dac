#include "helpers.hxx"

float weight_on_host(float x) { return weight(x); }
