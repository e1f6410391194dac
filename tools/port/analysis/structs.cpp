// Which structs can be registered, and so which types a val can hold.
#include <llvm/Support/Regex.h>

#include "program.hpp"

namespace amp::port::porter {
namespace {

// The tokens of a function after its parameters, each followed by a space.
std::string text_after_parameters(const FunctionDecl* function) {
  const ASTContext& context = function->getASTContext();
  const SourceManager& locations = context.getSourceManager();
  const auto* const constructor = dyn_cast<CXXConstructorDecl>(function);
  SourceLocation start = function->getBody()->getBeginLoc();
  if (constructor != nullptr) {
    for (const CXXCtorInitializer* each : constructor->inits())
      if (each->isWritten()) start = std::min(start, each->getSourceLocation());
  }
  std::string text;
  if (start.isMacroID() || function->getEndLoc().isMacroID()) return "macro";
  Token word;
  Lexer::getRawToken(start, word, locations, context.getLangOpts());
  while (word.getLocation() < function->getEndLoc()) {
    text += Lexer::getSpelling(word, locations, context.getLangOpts()) + " ";
    word = *Lexer::findNextToken(word.getLocation(), locations, context.getLangOpts());
  }
  return text;
}

}  // namespace

// It goes by the text, since that is all that a template has until it is used.
bool unit_facts::is_like_default(const FunctionDecl* function) {
  const auto* const method = dyn_cast<CXXMethodDecl>(function);
  if (method == nullptr) return false;
  const auto* const constructor = dyn_cast<CXXConstructorDecl>(method);
  const bool copies = (constructor != nullptr && constructor->isCopyOrMoveConstructor()) ||
                      method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator();
  if (!copies && !isa<CXXDestructorDecl>(method)) return false;
  if (!method->isUserProvided()) return true;
  const FunctionDecl* const written = pattern_of(method);
  if (!written->doesThisDeclarationHaveABody() || rival_of(method) != nullptr) return false;

  std::string text = text_after_parameters(written);
  const auto remove = [&](const std::string& pattern) {
    const std::string before = std::exchange(text, llvm::Regex(pattern).sub(" ", " " + text));
    return StringRef(before).trim().size() != StringRef(text).trim().size();
  };
  if (copies) {
    const std::string source = llvm::Regex::escape(written->getParamDecl(0)->getName());
    for (const FieldDecl* field : method->getParent()->fields()) {
      const std::string name = field->getNameAsString(), member = source + " \\. " + name;
      const std::string from = "(" + member + "|(std :: move|static_cast <[^()]* && >) \\( " + member + " \\))";
      if (!remove(" (this -> )?" + name + " (= " + from + " ;|[({] " + from + " [)}]) ")) return false;
    }
    remove(" if \\( (this [=!]= & " + source + "|& " + source + " [=!]= this) \\) ");
    while (remove(" return \\* this ;")) continue;
  }
  return text.find_first_not_of(" ,;{}") == std::string::npos;
}

bool unit_facts::is_hoisted(const CXXRecordDecl* record) {
  const DeclContext* const scope = record->getDeclContext();
  const auto is_data = [](const Decl* each) {
    return each->isImplicit() || (isa<FieldDecl>(each) && each->getAccess() == AS_public);
  };
  if (scope->getRedeclContext()->isFileContext() || record->getIdentifier() == nullptr ||
      !has(known.elements, record) || !record->isFreeStanding() || record != pattern_of(record) ||
      record->isDependentContext() || !llvm::all_of(record->decls(), is_data))
    return false;
  // A class that only declares its methods can wait: their bodies come after the registration.
  const auto* const outer = dyn_cast<CXXRecordDecl>(scope);
  const auto has_body = [](const Decl* each) {
    return !each->isImplicit() && each->getAsFunction() && each->getAsFunction()->doesThisDeclarationHaveABody();
  };
  if (outer != nullptr && record->getAccess() == AS_public && llvm::none_of(outer->decls(), has_body)) return false;

  const auto is_namesake = [&](const CXXRecordDecl* each) {
    return each != record && each->getDeclName() == record->getDeclName();
  };
  const auto needs_surroundings = [&](const name_use& use) {
    return use.user->getDeclContext() == record && !use.target->getDeclContext()->getRedeclContext()->isFileContext();
  };
  return llvm::none_of(found.records, is_namesake) && llvm::none_of(found.names, needs_surroundings);
}

std::string unit_facts::find_obstacle(const CXXRecordDecl* record) {
  if (!record->hasDefinition() || !is_users(record) || record->isLambda()) return "it is not a struct of this program";
  if (record->isUnion()) return "it is a union. Keep one member, and reach the others through amp::bit_cast";
  if (enclosing_function(record) != nullptr && !is_hoisted(record)) return "it is declared in a function. Move it out";
  if (record->getIdentifier() == nullptr && record->getTypedefNameForAnonDecl() == nullptr)
    return "it has no name. Give it one";
  if (const auto* outer = dyn_cast<CXXRecordDecl>(record->getDeclContext()))
    if ((record->getAccess() != AS_public && !is_hoisted(record)) || pattern_of(outer)->isDependentContext())
      return "it is private to a class, or part of a class template. Move it out";
  if (isa<ClassTemplatePartialSpecializationDecl>(pattern_of(record)))
    return "it is a partial specialisation. Make it a template of its own";
  if (record->isPolymorphic()) return "it has virtual functions. Remove them";
  for (const CXXBaseSpecifier& base : record->bases()) {
    const CXXRecordDecl* const parent = base.getType()->getAsCXXRecordDecl();
    const auto is_written = [](const CXXMethodDecl* each) {
      return !each->isImplicit() && !isa<CXXConstructorDecl>(each);
    };
    if (parent == nullptr || !parent->isEmpty() || !parent->isTriviallyCopyable() ||
        llvm::any_of(parent->methods(), is_written))
      return "it has a base class. Make the base a member, or copy its members in";
  }
  for (const FieldDecl* field : record->fields()) {
    const QualType type = field->getType();
    const CXXRecordDecl* const inner = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    const std::string member = "its member '" + field->getNameAsString() + "' ";
    if (field->isBitField()) return member + "is a bit-field. Use an integer and masks";
    if (type.isConstQualified()) return member + "is const. Remove that";
    if (is_number(QualType(type->getBaseElementTypeUnsafe(), 0))) continue;
    if (inner == nullptr || !is_users(inner))
      return member + "is not a number, a short vector, or a struct or array of these. Replace it with numbers";
    if (!obstacle_to_registering(inner).empty()) return member + "cannot be: " + obstacle_to_registering(inner);
  }
  for (const CXXMethodDecl* method : record->methods()) {
    const auto* const constructor = dyn_cast<CXXConstructorDecl>(method);
    const bool is_special = (constructor != nullptr && constructor->isCopyOrMoveConstructor()) ||
                            method->isCopyAssignmentOperator() || isa<CXXDestructorDecl>(method);
    if (is_special && !is_like_default(method))
      return "it has a copy constructor, assignment or destructor that does more than the default one. Remove that";
  }
  return "";
}

const std::string& unit_facts::obstacle_to_registering(const CXXRecordDecl* record) {
  if (record->hasDefinition()) record = record->getDefinition();
  const auto known_obstacle = obstacles_.find(record);
  return known_obstacle != obstacles_.end() ? known_obstacle->second : obstacles_[record] = find_obstacle(record);
}

bool unit_facts::is_registrable(const CXXRecordDecl* record) {
  if (record == nullptr || !record->hasDefinition()) return false;
  if ((has(known.bases, record) || record->isEmpty()) && !has(known.elements, record)) return false;
  return has(known.host_structs, record) && obstacle_to_registering(record).empty();
}

bool unit_facts::is_element(QualType type) {
  const QualType single(type->getBaseElementTypeUnsafe(), 0);
  return is_number(single) || is_registrable(single->getAsCXXRecordDecl());
}

// An array of pointers, or a pointer to one, stays plain around its vals.
bool unit_facts::fits_val(QualType type) { return !type.isNull() && is_element(innermost(type)); }

bool unit_facts::is_val(const Decl* declaration) {
  const auto* const function = dyn_cast<FunctionDecl>(declaration);
  const QualType type = function != nullptr ? function->getReturnType() : cast<ValueDecl>(declaration)->getType();
  return (has_mark(declaration, "tile_static") || has(known.vals, declaration)) && fits_val(type);
}

}  // namespace amp::port::porter
