// Captures what an action prints, a driver's own printing included.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

#include "support/notice_delay.hpp"

// `stream` is stdout or stderr. What is printed does not depend on how quickly the machine builds kernels.
template <class Action>
std::string output_to(std::FILE* stream, const Action& action) {
  const notice_delay patient(notice_delay::never);
  std::fflush(stream);
  std::FILE* const file = std::tmpfile();
  const int original = dup(fileno(stream));
  dup2(fileno(file), fileno(stream));
  action();
  std::fflush(stream);
  dup2(original, fileno(stream));
  close(original);

  std::string text;
  std::rewind(file);
  for (int each = std::fgetc(file); each != EOF; each = std::fgetc(file)) text += static_cast<char>(each);
  std::fclose(file);
  return text;
}
