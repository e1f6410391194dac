#include "types.hpp"

namespace amp::port::porter {

bool has_mark(const Decl* declaration, StringRef mark) {
  return declaration != nullptr && llvm::any_of(declaration->specific_attrs<AnnotateAttr>(),
                                                [&](const auto* each) { return each->getAnnotation() == mark; });
}

bool has_mark(QualType type, StringRef mark) {
  const CXXRecordDecl* const record = type->getAsCXXRecordDecl();
  if (const auto* instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record))
    return has_mark(instance->getSpecializedTemplate()->getTemplatedDecl()->getDefinition(), mark);
  return has_mark(record, mark);
}

bool is_spelled(QualType type, StringRef typedef_name) {
  const auto* const spelled = (type->isPointerType() ? type->getPointeeType() : type)->getAs<TypedefType>();
  return spelled != nullptr && spelled->getDecl()->getName() == typedef_name;
}

bool is_in_library(const Decl* declaration) {
  const SourceManager& locations = declaration->getASTContext().getSourceManager();
  return locations.getFilename(locations.getExpansionLoc(declaration->getLocation())).contains("/port/cpp_amp/");
}

bool is_library_class(QualType type, StringRef name) {
  const CXXRecordDecl* const record = type->getAsCXXRecordDecl();
  return record != nullptr && record->getIdentifier() != nullptr && record->getName() == name && is_in_library(record);
}

bool is_number(QualType type) {
  if (type->isSpecificBuiltinType(BuiltinType::LongDouble)) return false;
  return type->isArithmeticType() || type->isEnumeralType() || has_mark(type, "number");
}

bool is_mutable_reference(QualType type) {
  return type->isLValueReferenceType() && !type->getPointeeType().isConstQualified();
}

QualType innermost(QualType type) {
  type = type.getNonReferenceType();
  if (type->isPointerType()) return innermost(type->getPointeeType());
  return type->isArrayType() ? innermost(type->getAsArrayTypeUnsafe()->getElementType()) : type;
}

const FunctionDecl* pattern_of(const FunctionDecl* function) {
  const FunctionDecl* from = function->getInstantiatedFromMemberFunction();
  if (const FunctionTemplateDecl* primary = function->getPrimaryTemplate()) from = primary->getTemplatedDecl();
  if (const FunctionTemplateDecl* own = function->getDescribedFunctionTemplate())
    if (const auto* outer = own->getInstantiatedFromMemberTemplate()) from = outer->getTemplatedDecl();
  return from == nullptr ? function->getCanonicalDecl() : pattern_of(from);
}

const CXXRecordDecl* pattern_of(const CXXRecordDecl* record) {
  const CXXRecordDecl* const pattern = record->getTemplateInstantiationPattern();
  if (pattern != nullptr) return pattern;
  return record->hasDefinition() ? record->getDefinition() : record;
}

bool is_lambda(const FunctionDecl* function) {
  const auto* const method = dyn_cast<CXXMethodDecl>(function);
  return method != nullptr && method->getParent()->isLambda();
}

const FunctionDecl* enclosing_function(const Decl* declaration) {
  for (const DeclContext* scope = declaration->getDeclContext(); scope != nullptr; scope = scope->getParent())
    if (const auto* function = dyn_cast<FunctionDecl>(scope)) return function;
  return nullptr;
}

const CXXRecordDecl* owner_of(const FunctionDecl* function) {
  if (const auto* method = dyn_cast<CXXMethodDecl>(function)) return method->getParent();
  const FunctionDecl* const definition = function->getDefinition();
  if (definition != nullptr) return dyn_cast<CXXRecordDecl>(definition->getLexicalDeclContext());
  const bool is_defined_later = pattern_of(function)->doesThisDeclarationHaveABody();
  return is_defined_later ? dyn_cast<CXXRecordDecl>(function->getLexicalDeclContext()) : nullptr;
}

std::vector<const Stmt*> parts_of(const FunctionDecl* function) {
  std::vector<const Stmt*> parts;
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
    for (const CXXCtorInitializer* initialiser : constructor->inits()) parts.push_back(initialiser->getInit());
  if (function->getBody() != nullptr) parts.push_back(function->getBody());
  return parts;
}

std::vector<const Stmt*> operands_of(const Stmt* statement) {
  std::vector<const Stmt*> operands;
  if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) {
    operands.assign(lambda->capture_init_begin(), lambda->capture_init_end());
  } else if (const auto* loop = dyn_cast<CXXForRangeStmt>(statement)) {
    operands = {loop->getInit(), loop->getRangeInit(), loop->getBody()};
  } else if (const auto* member = dyn_cast<CXXDefaultInitExpr>(statement)) {
    operands = {member->getExpr()};
  } else {
    operands.assign(statement->child_begin(), statement->child_end());
  }
  std::erase(operands, nullptr);
  return operands;
}

bool any_part(const Stmt* statement, llvm::function_ref<bool(const Stmt*)> test) {
  return test(statement) || llvm::any_of(operands_of(statement), [&](auto* part) { return any_part(part, test); });
}

namespace {

// What a node that the compiler added stands around, or else null.
const Expr* inside_implicit(const Expr* expression) {
  if (const auto* member = dyn_cast<CXXDefaultInitExpr>(expression)) return member->getExpr();
  if (const auto* made = dyn_cast<CXXConstructExpr>(expression)) {
    const CXXConstructorDecl* const constructor = made->getConstructor();
    const bool is_transparent = constructor->isCopyOrMoveConstructor() || has_mark(made->getType(), "number");
    const bool is_implicit = !isa<CXXTemporaryObjectExpr>(made) && made->getParenOrBraceRange().isInvalid();
    return is_transparent && is_implicit && made->getNumArgs() == 1 ? made->getArg(0) : nullptr;
  }
  const auto* const conversion = dyn_cast<CXXMemberCallExpr>(expression);
  const auto* const callee = conversion != nullptr ? conversion->getMethodDecl() : nullptr;
  return isa_and_nonnull<CXXConversionDecl>(callee) && is_in_library(callee) ? conversion->getImplicitObjectArgument()
                                                                             : nullptr;
}

}  // namespace

const Expr* as_written(const Expr* expression) {
  const Expr* const bare = expression->IgnoreImplicit()->IgnoreParens();
  if (bare != expression) return as_written(bare);
  const Expr* const inner = inside_implicit(expression);
  return inner != nullptr ? as_written(inner) : expression;
}

const VarDecl* variable_of(const Expr* expression) {
  const auto* const name = dyn_cast<DeclRefExpr>(as_written(expression));
  return name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

std::optional<call> as_call(const Stmt* statement) {
  call found{};
  if (const auto* made = dyn_cast<CXXConstructExpr>(statement)) {
    found = {made, made->getConstructor(), nullptr, {made->arg_begin(), made->arg_end()}};
  } else if (const auto* called = dyn_cast<CallExpr>(statement); called != nullptr && called->getDirectCallee()) {
    found = {called, called->getDirectCallee(), nullptr, {called->arg_begin(), called->arg_end()}};
    if (const auto* member = dyn_cast<CXXMemberCallExpr>(called)) found.object = member->getImplicitObjectArgument();
    if (isa<CXXOperatorCallExpr>(called) && isa<CXXMethodDecl>(found.callee)) {
      found.object = found.arguments.front();
      found.arguments.erase(found.arguments.begin());
    }
  } else {
    return std::nullopt;
  }
  std::erase_if(found.arguments, [](const Expr* each) { return isa<CXXDefaultArgExpr>(each); });
  // The second operand of a postfix `++` is the compiler's own.
  const OverloadedOperatorKind symbol = found.callee->getOverloadedOperator();
  if ((symbol == OO_PlusPlus || symbol == OO_MinusMinus) && found.arguments.size() == (found.object ? 1U : 2U))
    found.arguments.pop_back();
  return found;
}

}  // namespace amp::port::porter
