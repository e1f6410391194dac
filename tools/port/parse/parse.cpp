#include "parse.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <llvm/Support/Regex.h>

namespace amp::port::porter {
namespace {

// Each is text to put in place of some bytes.
using repairs = std::map<span, std::string>;

// `name` as it is really spelled under `folder`, if it is there but for the case of its letters.
std::optional<std::string> spelling_under(const std::string& folder, StringRef name) {
  if (name.empty()) return "";
  const auto [first, rest] = name.split('/');
  std::string real = first.str();
  std::error_code failure;
  for (llvm::sys::fs::directory_iterator each(folder, failure), end; each != end && !failure; each.increment(failure))
    if (const StringRef entry = llvm::sys::path::filename(each->path()); entry.equals_insensitive(first)) real = entry;
  if (!llvm::sys::fs::exists(folder + "/" + real)) return std::nullopt;
  const std::optional<std::string> inner = spelling_under(folder + "/" + real, rest);
  return inner && !rest.empty() ? real + "/" + *inner : inner ? std::optional(real) : std::nullopt;
}

// Windows ignores the case of a file's name, and takes `\` for `/`.
void repair_include(const parse_error& error, const unit& parsed, sources& files, repairs& found) {
  const StringRef rest = StringRef(files.text_of(error.where->file)).substr(error.where->begin);
  if (!rest.startswith("\"") && !rest.startswith("<")) return;
  const StringRef written = rest.drop_front().take_until([](char c) { return c == '"' || c == '>'; });
  std::string name = written.str();
  std::replace(name.begin(), name.end(), '\\', '/');
  std::vector<std::string> folders = parsed.include_folders();
  folders.insert(folders.begin(), llvm::sys::path::parent_path(error.where->file).str());
  for (const std::string& folder : llvm::reverse(folders)) name = spelling_under(folder, name).value_or(name);
  const unsigned start = error.where->begin + 1;
  if (name != written) found[{error.where->file, start, start + static_cast<unsigned>(written.size())}] = name;
}

void add_repair(const parse_error& error, const unit& parsed, sources& files, repairs& found) {
  if (!error.where) return;
  const StringRef word = files.text_of(*error.where);
  const span before = error.where->to(error.where->begin);
  // Microsoft's compiler looked up a template's names only where it was used, after any `using namespace`.
  if (StringRef(error.message).endswith("did you mean 'Concurrency::" + word.str() + "'?"))
    found[before] = "concurrency::";
  switch (error.id) {
    case diag::err_found_in_dependent_base:
    case diag::err_missing_dependent_template_keyword:
    case diag::err_template_kw_missing:
      found[before] = "template ";
      break;
    case diag::err_typename_missing:
      found.insert(error.fixes.begin(), error.fixes.end());
      break;
    case diag::err_pp_file_not_found:
      repair_include(error, parsed, files, found);
      break;
    case diag::err_main_returns_nonint:
      if (word == "void") found[*error.where] = "int";
      break;
    case diag::err_ambiguous_reference:
      // The standard library has gained these names, or shows them in more headers than Microsoft's did.
      if (word == "array" || word == "extent") found[before] = "concurrency::";
      if (word == "byte" || word == "size" || word == "data") found[before] = "::";
      break;
    default:
      break;
  }
}

// ampcl defines `restrict(...)` away, so anything else that is called `restrict` and is followed by `(` is renamed.
void rename_restrict(const std::set<std::string>& user_files, sources& files, repairs& found) {
  const llvm::Regex specifier("^(amp|cpu|auto|[A-Z_][A-Z_0-9]+)$");
  repairs names;
  bool is_needed = false;
  for (const std::string& file : user_files) {
    if (!StringRef(files.text_of(file)).contains("restrict")) continue;
    const std::vector<token> all = files.tokens_of(files.whole(file));
    for (std::size_t at = 1; at + 2 < all.size(); ++at) {
      const bool is_call = all[at + 1].text == "(";
      if (all[at].text != "restrict" || all[at - 1].text == "define" || all[at - 1].text == "/") continue;
      if (is_call && (specifier.match(all[at + 2].text) || (all[at - 1].text == ")" && all[at + 2].text != ")")))
        continue;
      names[all[at].where] = "restrict_";
      is_needed = is_needed || is_call;
    }
  }
  if (is_needed) found.merge(names);
}

void apply_repairs(const repairs& found, sources& files) {
  std::map<std::string, std::string> texts = files.repaired();
  for (const auto& [where, text] : llvm::reverse(found))
    texts.try_emplace(where.file, files.text_of(where.file))
        .first->second.replace(where.begin, where.end - where.begin, text);
  files.set_repaired(std::move(texts));
}

// The macro of the headers in cpp_amp/ that would cure the error.
std::optional<std::string> option_for(const parse_error& error, bool has_overloads) {
  const StringRef message = error.message;
  if (message.contains("undeclared identifier 'min'") || message.contains("undeclared identifier 'max'") ||
      message.contains("function 'min' that is neither") || message.contains("function 'max' that is neither"))
    return "-DAMP_PORT_MIN_MAX";
  const unsigned clashes[] = {diag::err_redefinition,
                              diag::err_member_redeclared,
                              diag::err_ovl_diff_return_type,
                              diag::err_constructor_redeclared,
                              diag::err_conv_function_redeclared,
                              diag::err_ovl_ambiguous_call,
                              diag::err_ovl_ambiguous_member_call,
                              diag::err_static_non_static,
                              diag::err_param_default_argument_redefinition};
  if (llvm::is_contained(clashes, error.id)) return "-DAMP_PORT_OVERLOADS";
  if (has_overloads && (message.startswith("expected") || message.contains("trailing return")))
    return "-DAMP_PORT_NO_ATTRIBUTE_AT_" + std::to_string(error.line) + "=,";
  return std::nullopt;
}

}  // namespace

std::unique_ptr<unit> parse_as_cpp_amp(const tooling::CompileCommand& command, sources& files) {
  const std::string headers = AMP_PORT_SOURCE_FOLDER "/tools/port/cpp_amp";
  std::vector<std::string> flags{"-I" + headers, "-include", headers + "/keywords.h"};
  const std::map<std::string, std::string> at_start = files.repaired();
  constexpr int most_rounds = 100;  // One repair may bring the next error to light.
  for (int round = 1;; ++round) {
    auto parsed = std::make_unique<unit>(command, flags, files.repaired());
    // The headers in cpp_amp/ define nothing, which clang minds only where a type has no linkage.
    std::erase_if(parsed->errors, [](const parse_error& each) { return each.id == diag::err_undefined_internal_type; });
    repairs found;
    rename_restrict(parsed->user_files, files, found);
    if (parsed->errors.empty() && found.empty()) return parsed;

    const std::size_t old_flags = flags.size();
    const bool is_renaming = !found.empty(), has_overloads = llvm::is_contained(flags, "-DAMP_PORT_OVERLOADS");
    for (const parse_error& error : parsed->errors) {
      if (!is_renaming) add_repair(error, *parsed, files, found);
      if (const auto option = option_for(error, has_overloads); option && !llvm::is_contained(flags, *option))
        flags.push_back(*option);
    }
    if ((found.empty() && flags.size() == old_flags) || round == most_rounds || ported_file_of(*parsed, files)) {
      files.set_repaired(at_start);
      return parsed;
    }
    apply_repairs(found, files);
  }
}

std::unique_ptr<unit> parse_as_ampcl(const tooling::CompileCommand& command,
                                     const std::map<std::string, std::string>& texts) {
  return std::make_unique<unit>(command, std::vector<std::string>{"-DAMP_COMPILED"}, texts);
}

std::optional<std::string> ported_file_of(const unit& failed, sources& files) {
  // Such a file has an error on a line that uses one of the names that only ampcl has.
  const llvm::Regex sign(
      "(^|[^A-Za-z_0-9])(val<[A-Za-z_:]|val\\(|amp::|tile_static<|AMP_STRUCT)|\\.value\\(\\)|[.>]at\\(");
  for (const parse_error& error : failed.errors) {
    if (error.file.empty()) continue;
    SmallVector<StringRef> lines;
    StringRef(files.text_of(error.file)).split(lines, '\n');
    if (error.line <= lines.size() && sign.match(lines[error.line - 1])) return error.file;
  }
  return std::nullopt;
}

}  // namespace amp::port::porter
