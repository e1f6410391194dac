#include "unit.hpp"

#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace amp::port::porter {

class unit::error_collector : public DiagnosticConsumer {
 public:
  explicit error_collector(unit& owner) : owner_(owner), stream_(owner.printed_errors) {}

  void BeginSourceFile(const LangOptions& language, const Preprocessor* preprocessor) override {
    printer_.BeginSourceFile(language, preprocessor);
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic& diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    printer_.HandleDiagnostic(level, diagnostic);
    if (level >= DiagnosticsEngine::Error) {
      SmallString<128> message;
      diagnostic.FormatDiagnostic(message);
      owner_.errors.push_back({diagnostic.getID(), "", 0, std::nullopt, message.str().str(), {}});
    }
    if (owner_.errors.empty() || diagnostic.getLocation().isInvalid()) return;
    if (level >= DiagnosticsEngine::Error) note_fixes(diagnostic, owner_.errors.back());
    // An error inside a library is put down to the first of its notes that is in the user's code.
    if (owner_.errors.back().line == 0) note_line(diagnostic.getLocation(), owner_.errors.back());
  }

 private:
  void note_fixes(const Diagnostic& diagnostic, parse_error& error) const {
    error.where = owner_.span_of(diagnostic.getLocation());
    for (const FixItHint& hint : diagnostic.getFixItHints())
      if (const auto start = owner_.span_of(hint.RemoveRange.getBegin()))
        error.fixes.emplace_back(start->to(start->begin), hint.CodeToInsert);
  }

  void note_line(SourceLocation location, parse_error& error) const {
    const auto place = owner_.place_of(location);
    if (!place) return;
    error.file = place->file;
    error.line = owner_.locations().getSpellingLineNumber(owner_.locations().getFileLoc(location));
  }

  unit& owner_;
  llvm::raw_string_ostream stream_;
  TextDiagnosticPrinter printer_{stream_, new DiagnosticOptions};
};

class unit::include_watcher : public PPCallbacks {
 public:
  explicit include_watcher(unit& owner) : owner_(owner) {}

  void FileChanged(SourceLocation location, FileChangeReason reason, SrcMgr::CharacteristicKind /*kind*/,
                   FileID /*previous*/) override {
    const SourceManager& locations = owner_.locations();
    const FileEntry* const file = locations.getFileEntryForID(locations.getFileID(location));
    if (file == nullptr) return;
    SmallString<256> path = file->getName();
    locations.getFileManager().makeAbsolutePath(path);
    if (reason == SystemHeaderPragma) {
      owner_.user_files.erase(owner_.paths_[file]);
      owner_.paths_.erase(file);
    }
    if (reason != EnterFile) return;
    if (!locations.isInSystemHeader(location)) owner_.user_files.insert(owner_.paths_[file] = real_path_of(path));
    if (path.endswith("/cpp_amp/amp.h")) owner_.includes_library = true;
    if (path.endswith("/cpp_amp/strings.h") && !owner_.includes_library && owner_.needs_library_at.isInvalid()) {
      while (location.isValid() && !locations.isWrittenInMainFile(location))
        location = locations.getIncludeLoc(locations.getFileID(location));
      owner_.needs_library_at = location;
    }
  }

 private:
  unit& owner_;
};

// Handles the pragma that `restrict(...)` expands to.
class unit::restriction_watcher : public PragmaHandler {
 public:
  restriction_watcher(unit& owner, Preprocessor& preprocessor) : PragmaHandler("amp_port_restrict"), owner_(owner) {
    preprocessor.setTokenWatcher([this](const Token& each) {
      const SourceManager& locations = owner_.locations();
      if (each.is(tok::r_paren) &&
          !locations.getFilename(locations.getSpellingLoc(each.getLocation())).endswith("/cpp_amp/keywords.h"))
        last_parenthesis_ = each.getLocation();
    });
  }

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer /*introducer*/, Token& word) override {
    restriction& found = owner_.restrictions[last_parenthesis_];
    while (preprocessor.LexUnexpandedToken(word), word.isNot(tok::eod)) {
      const std::string name = preprocessor.getSpelling(word);
      found.amp = found.amp || name == "amp" || name == "auto";
      found.cpu = found.cpu || name == "cpu" || name == "auto";
    }
    if (!owner_.includes_library && owner_.needs_library_at.isInvalid())
      owner_.needs_library_at = owner_.locations().getExpansionLoc(last_parenthesis_);
  }

 private:
  unit& owner_;
  SourceLocation last_parenthesis_;
};

unit::unit(const tooling::CompileCommand& command, const std::vector<std::string>& flags,
           const std::map<std::string, std::string>& texts)
    : command(command),
      texts_(texts),
      compiler_(std::make_unique<CompilerInstance>()),
      action_(std::make_unique<SyntaxOnlyAction>()) {
  std::vector<const char*> arguments{"clang++", "-working-directory", command.Directory.c_str()};
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());
  for (const std::string& flag : llvm::drop_begin(command.CommandLine)) arguments.push_back(flag.c_str());
  arguments.insert(arguments.end(), {"-w", "-ferror-limit=0", "-Wno-c++11-narrowing"});

  compiler_->createDiagnostics(new error_collector(*this));
  std::shared_ptr invocation = createInvocationFromCommandLine(arguments, &compiler_->getDiagnostics());
  if (!invocation || !errors.empty()) return;
  for (const auto& [file, text] : texts)
    invocation->getPreprocessorOpts().addRemappedFile(file, llvm::MemoryBuffer::getMemBufferCopy(text, file).release());
  invocation->getFrontendOpts().DisableFree = false;
  compiler_->setInvocation(invocation);
  ProcessWarningOptions(compiler_->getDiagnostics(), compiler_->getDiagnosticOpts());
  if (!compiler_->createTarget() || !action_->BeginSourceFile(*compiler_, invocation->getFrontendOpts().Inputs[0]))
    return;

  // The action is never ended, since that would destroy the syntax tree.
  Preprocessor& preprocessor = compiler_->getPreprocessor();
  preprocessor.addPPCallbacks(std::make_unique<include_watcher>(*this));
  preprocessor.AddPragmaHandler(new restriction_watcher(*this, preprocessor));
  llvm::consumeError(action_->Execute());
  main_file = paths_[locations().getFileEntryForID(locations().getMainFileID())];
}

unit::~unit() = default;

std::vector<std::string> unit::include_folders() const {
  std::vector<std::string> all;
  for (const HeaderSearchOptions::Entry& each : compiler_->getHeaderSearchOpts().UserEntries) {
    SmallString<256> path(each.Path);
    compiler_->getFileManager().makeAbsolutePath(path);
    all.push_back(path.str().str());
  }
  return all;
}

bool unit::is_stale(sources& files) const {
  return llvm::any_of(files.repaired(), [&](const auto& repair) {
    const auto parsed = texts_.find(repair.first);
    return user_files.contains(repair.first) && (parsed == texts_.end() || parsed->second != repair.second);
  });
}

}  // namespace amp::port::porter
