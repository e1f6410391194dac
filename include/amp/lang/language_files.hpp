// Tells the tracer which source files are part of the kernel language.
//
// Much of the language is written in the language itself: `clamp` subscripts and compares as a user's code would. The
// tracer skips the positions in those files, so that a message names the user's line that called them.
#pragma once

#include <string_view>

namespace amp::detail {

// Whether `file` lies in a folder of the language, given `this_header`, the path of this file. Only the part before
// "lang" is compared as it stands, so a compiler may use either kind of slash after it.
constexpr bool lies_in_language(std::string_view file, std::string_view this_header) {
  constexpr std::string_view own_name = "lang/language_files.hpp";
  const std::string_view library = this_header.substr(0, this_header.size() - own_name.size());
  if (!file.starts_with(library)) return false;
  file.remove_prefix(library.size());
  const std::string_view folder = file.substr(0, file.find_first_of("/\\"));
  return folder == "lang" || folder == "graphics";
}

// Each source file may reach the headers by a path of its own. As a template on the kernel, this is compiled with the
// same path as the kernel's calls are.
template <class Kernel>
bool is_language_file(const char* file) {
  return lies_in_language(file, __FILE__);
}

}  // namespace amp::detail
