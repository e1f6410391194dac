#pragma once

#include <amp/amp.hpp>

struct generator {
  amp::val<int> next();

  amp::val<int> state;
  int step = 3;
};

amp::val<int> halvings(amp::val<int> x);
