// Opens each header that users include, and header_end.inc closes it. Between them, the language is known to be C++20
// and the lower-case macros of <windows.h> are out of the way.

#ifndef __cpp_concepts
#error "ampcl needs C++20: compile with -std=c++20, or /std:c++20."
#include <ampcl needs C++20>  // Only a missing file stops a compiler, and spares the reader thousands of errors.
#endif

#include <version>  // libstdc++ removes min and max on its first use, and must not get them back.

#pragma push_macro("far")
#pragma push_macro("interface")
#pragma push_macro("max")
#pragma push_macro("min")
#pragma push_macro("near")
#pragma push_macro("small")
#undef far
#undef interface
#undef max
#undef min
#undef near
#undef small
