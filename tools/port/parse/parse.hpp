// Parsing a file as C++ AMP, and as ampcl.
#pragma once

#include "unit.hpp"

namespace amp::port::porter {

// Parses against the headers in cpp_amp/. What Microsoft's compiler let pass and clang does not, such as a missing
// `typename`, is first repaired in `files`. If errors remain, the repairs are undone.
std::unique_ptr<unit> parse_as_cpp_amp(const tooling::CompileCommand& command, sources& files);

// Parses against the library itself, reading the `texts` in place of those files.
std::unique_ptr<unit> parse_as_ampcl(const tooling::CompileCommand& command,
                                     const std::map<std::string, std::string>& texts);

// Of a unit that is not valid C++ AMP: one of its files that has been ported already, if there is any.
std::optional<std::string> ported_file_of(const unit& failed, sources& files);

}  // namespace amp::port::porter
