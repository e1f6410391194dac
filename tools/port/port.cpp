#include "port.hpp"

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

#include "analysis/inference.hpp"
#include "parse/parse.hpp"
#include "rewrite/rewrite.hpp"

namespace amp::port::porter {
namespace {

constexpr int left_by_hand = 1, failure = 2;

// The tool's work on one set of files.
class session {
 public:
  explicit session(const port_options& options) : options_(options) {}

  void read(const tooling::CompilationDatabase& commands, const std::string& file) {
    if (!llvm::sys::fs::is_regular_file(file)) return fail(file, "there is no such file.");
    const std::string path = real_path_of(file);
    if (files_.is_utf16(path)) return refuse_utf16(path);
    const std::vector<tooling::CompileCommand> found = commands.getCompileCommands(path);
    if (found.empty()) return fail(file, "the compilation database has no command for it.");

    std::unique_ptr<unit> parsed = parse_as_cpp_amp(found[0], files_);
    if (parsed->errors.empty()) {
      ported_.push_back(found[0]);
      units_.push_back(std::move(parsed));
    } else if (const auto done = ported_file_of(*parsed, files_)) {
      llvm::errs() << file << ": note: left as it is, because " << (*done == path ? "it" : shown_path(*done))
                   << " has been ported already." << (*done == path ? "" : " Port a program's files in one command.")
                   << '\n';
      ported_.push_back(found[0]);
    } else {
      refuse(file, *parsed);
    }
  }

  int finish() {
    // A repair that one unit needed may have moved the text of a header that an earlier one has parsed.
    for (std::unique_ptr<unit>& each : units_)
      if (each->is_stale(files_)) each = parse_as_cpp_amp(each->command, files_);
    program whole(units_);
    infer(whole);
    rewrite(whole, files_, changes_);

    for (const std::string& file : changes_.changed_files()) {
      if (unparsed_.contains(file)) return fail(shown_path(file), shared_with_failure), status_;
      results_[file] = changes_.apply(file);
    }
    // The result is compiled first, since the files on disk must still be the old ones when the diff is made.
    if (options_.compiles_result) compile_results();
    for (const auto& [file, result] : results_) options_.in_place ? save(file, result.text) : show(file, result.text);
    print_reports();
    return status_;
  }

 private:
  static constexpr const char* shared_with_failure =
      "a file that does not parse includes this one, so nothing is written. Mend that file, and run the tool again.";

  void fail(const std::string& file, const std::string& message) {
    llvm::errs() << file << ": error: " << message << '\n';
    status_ = failure;
  }

  void refuse_utf16(const std::string& file) {
    fail(shown_path(file),
         "this file is in UTF-16, which g++ and clang cannot read. Save it as UTF-8, or convert it with `iconv -f "
         "UTF-16 -t UTF-8`.");
  }

  void refuse(const std::string& file, const unit& parsed) {
    llvm::errs() << parsed.printed_errors;
    for (const parse_error& each : parsed.errors) {
      const std::string header = real_path_of(StringRef(each.message).split('\'').second.rsplit('\'').first);
      if (each.id == diag::err_unsupported_bom && files_.is_utf16(header)) refuse_utf16(header);
    }
    unparsed_.insert(parsed.user_files.begin(), parsed.user_files.end());
    fail(file, "this file does not parse, so it is not ported.");
  }

  // A line as the user will see it: in the new text if that is saved, and otherwise in the old.
  unsigned shown_line(const std::string& file, unsigned line, bool is_new) const {
    const auto found = results_.find(file);
    if (found == results_.end() || is_new == options_.in_place) return line;
    const std::vector<unsigned>& old_lines = found->second.old_lines;
    if (is_new) return old_lines[line - 1];
    const auto at = llvm::find(old_lines, line);
    return at == old_lines.end() ? line : 1 + static_cast<unsigned>(at - old_lines.begin());
  }

  // What the rules above missed does not go unseen: the compiler finds it.
  void compile_results() {
    std::map<std::string, std::string> texts;
    for (const auto& [file, result] : results_) texts[file] = result.text;
    for (const tooling::CompileCommand& command : ported_) {
      const std::unique_ptr<unit> compiled = parse_as_ampcl(command, texts);
      for (const parse_error& error : compiled->errors) {
        const std::string file = error.file.empty() ? compiled->main_file : error.file;
        compile_errors_.try_emplace({file, shown_line(file, std::max(error.line, 1U), true)}, error.message);
      }
    }
  }

  void print_reports() {
    std::set<std::tuple<std::string, unsigned, std::string>> all;
    for (const auto& [where, message] : changes_.reports()) {
      const unsigned line = shown_line(where.file, files_.line_of(where), false);
      all.emplace(where.file, line, message);
      compile_errors_.erase({where.file, line});
    }
    for (const auto& [where, message] : compile_errors_)
      all.emplace(where.first, where.second,
                  "this does not compile with ampcl: " + message + ". See \"By hand\" in docs/porting.md.");
    for (const auto& [file, line, message] : all)
      llvm::errs() << shown_path(file) << ':' << line << ": " << message << '\n';
    if (!all.empty()) status_ = std::max(status_, left_by_hand);
  }

  // The file is replaced in one step, so it is never left half written.
  void save(const std::string& file, const std::string& text) {
    const auto permissions = llvm::sys::fs::getPermissions(file);
    if (llvm::Error error = llvm::writeFileAtomically(file + ".%%%%%%", file, text))
      return fail(shown_path(file), "it cannot be written: " + llvm::toString(std::move(error)));
    if (permissions) llvm::sys::fs::setPermissions(file, *permissions);
  }

  void show(const std::string& file, const std::string& text) {
    const auto diff = llvm::sys::findProgramByName("diff");
    SmallString<128> changed;
    if (!diff || llvm::sys::fs::createTemporaryFile("ampcl-port", "cpp", changed))
      return fail(shown_path(file), "a diff needs the program `diff` and a temporary file. Use -i.");
    const llvm::FileRemover remover(changed);
    std::error_code error;
    llvm::raw_fd_ostream(changed, error) << text;
    const std::string label = "--label=" + shown_path(file);
    const int status = llvm::sys::ExecuteAndWait(*diff, {"diff", "--unified", "--text", label, label, file, changed});
    if (status != 0 && status != 1) fail(shown_path(file), "`diff` failed.");
  }

  port_options options_;
  sources files_;
  edits changes_{files_};
  std::vector<std::unique_ptr<unit>> units_;
  std::vector<tooling::CompileCommand> ported_;
  std::set<std::string> unparsed_;  // With their headers.
  std::map<std::string, rewritten_file> results_;
  std::map<std::pair<std::string, unsigned>, std::string> compile_errors_;
  int status_ = 0;
};

}  // namespace
}  // namespace amp::port::porter

int amp::port::run_port(const clang::tooling::CompilationDatabase& commands, llvm::ArrayRef<std::string> files,
                        const port_options& options) {
  porter::session work(options);
  for (const std::string& file : files) work.read(commands, file);
  return work.finish();
}
