// On Windows a program may print to both `wcout` and `cout`. With glibc, whichever it uses first silences the other.
// Nearly every C++ AMP program does so, to print an accelerator's description, which in ampcl prints to either.
//
//   std::wcout << L"Using " << device.description    becomes    std::cout << "Using " << device.description
#include <llvm/ADT/Sequence.h>

#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

bool is_named(const Stmt* statement, std::initializer_list<StringRef> names, unit_facts& facts) {
  const auto* const name = dyn_cast<DeclRefExpr>(statement);
  return name != nullptr && !facts.is_users(name->getDecl()) &&
         llvm::is_contained(names, name->getDecl()->getNameAsString());
}

bool prints_to_either(const Expr* operand, unit_facts& facts) {
  operand = as_written(operand);
  if (const auto* literal = dyn_cast<StringLiteral>(operand)) {
    const auto is_ascii = [&](unsigned at) { return literal->getCodeUnit(at) < 128; };
    return llvm::all_of(llvm::seq(0U, literal->getLength()), is_ascii) &&
           (!literal->isWide() || literal->getBeginLoc().isFileID());
  }
  const std::optional<call> made = as_call(operand);
  const auto* const member = dyn_cast<MemberExpr>(operand);
  const Decl* const source = made ? made->callee : member != nullptr ? member->getMemberDecl() : nullptr;
  const QualType type = innermost(operand->getType());
  const CXXRecordDecl* const record = type->getAsCXXRecordDecl();
  if (record == nullptr) return !type->isWideCharType();
  // What remains of the standard library's classes are the manipulators.
  return (source != nullptr && is_in_library(source) && record->isInStdNamespace()) ||
         (!facts.is_users(record) && !isa<ClassTemplateSpecializationDecl>(record));
}

// One use of `wcout`, with what is printed to it.
struct wide_output {
  editor edit;
  const Expr* stream;
  std::vector<const Expr*> operands;
};

struct stream_uses {
  void add(const Stmt* statement, editor& edit) {
    wide_output output{edit, dyn_cast<Expr>(statement), {}};
    while (const auto* insertion = dyn_cast_or_null<CXXOperatorCallExpr>(output.stream)) {
      if (insertion->getOperator() != OO_LessLess) break;
      output.operands.push_back(insertion->getArg(1));
      output.stream = as_written(insertion->getArg(0));
    }
    if (output.stream != nullptr && is_named(output.stream, {"wcout", "wprintf"}, edit.facts))
      return wide.push_back(output);
    has_narrow = has_narrow || is_named(statement, {"cout", "printf", "puts", "putchar"}, edit.facts);
    for (const Stmt* part : operands_of(statement)) add(part, edit);
  }

  std::vector<wide_output> wide;
  bool has_narrow = false;
};

void make_narrow(wide_output& output) {
  output.edit.replace(output.stream->getSourceRange(), depth::word, "std::cout");
  for (const Expr* each : output.operands) {
    const auto* const literal = dyn_cast<StringLiteral>(as_written(each));
    for (unsigned at = 0; literal != nullptr && at < literal->getNumConcatenated(); ++at) {
      const std::optional<span> text = output.edit.facts.parsed.span_of(literal->getStrTokenLoc(at));
      if (text && output.edit.files.text_of(*text).startswith("L"))
        output.edit.add(text->to(text->begin + 1), depth::word, {"", "", ""});
    }
  }
}

}  // namespace

void unify_streams(std::deque<editor>& units) {
  stream_uses uses;
  for (editor& edit : units)
    for (const FunctionDecl* function : edit.facts.host_bodies)
      for (const Stmt* part : parts_of(function)) uses.add(part, edit);
  if (!uses.has_narrow) return;
  for (wide_output& output : uses.wide) {
    const auto is_easy = [&](const Expr* each) { return prints_to_either(each, output.edit.facts); };
    if (!output.operands.empty() && llvm::all_of(output.operands, is_easy)) {
      make_narrow(output);
    } else {
      output.edit.report(output.stream->getBeginLoc(),
                         "this program prints both wide and narrow text, and outside Windows one of the two is lost. "
                         "Print this with std::cout.");
    }
  }
}

}  // namespace amp::port::porter
