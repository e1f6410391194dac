#include "survey.hpp"

namespace amp::port::porter {
namespace {

class surveyor : public RecursiveASTVisitor<surveyor> {
 public:
  surveyor(const unit& parsed, survey& found) : unit_(parsed), found_(found) {}

  static bool shouldVisitTemplateInstantiations() { return true; }

  bool TraverseDecl(Decl* declaration) {
    if (declaration == nullptr) return true;
    if (!isa<TranslationUnitDecl>(declaration) && !unit_.is_users(declaration->getLocation())) return true;
    const Decl* const outer = std::exchange(current_, declaration);
    RecursiveASTVisitor::TraverseDecl(declaration);
    current_ = outer;
    return true;
  }

  // The instances of a generic lambda are reached only through its call operator.
  bool TraverseLambdaExpr(LambdaExpr* lambda) {
    for (Expr* capture : lambda->capture_inits()) TraverseStmt(capture);
    FunctionTemplateDecl* const generic = lambda->getDependentCallOperator();
    return generic != nullptr ? TraverseDecl(generic) : TraverseDecl(lambda->getCallOperator());
  }

  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc qualifier) {
    if (!qualifier) return true;
    const NestedNameSpecifier* const last = qualifier.getNestedNameSpecifier();
    if (qualifier.getPrefix()) {
      qualified_.insert(qualifier.getLocalBeginLoc());
    } else if (last->getAsNamespace() != nullptr) {
      note(qualifier.getBeginLoc(), last->getAsNamespace());
    } else if (last->getAsNamespaceAlias() != nullptr) {
      note(qualifier.getBeginLoc(), last->getAsNamespaceAlias());
    }
    return RecursiveASTVisitor::TraverseNestedNameSpecifierLoc(qualifier);
  }

  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc& argument) {
    if (argument.getArgument().getKind() == TemplateArgument::Type && argument.getTypeSourceInfo() != nullptr)
      found_.template_arguments.emplace_back(argument.getTypeSourceInfo()->getTypeLoc(), current_);
    return RecursiveASTVisitor::TraverseTemplateArgumentLoc(argument);
  }

  bool VisitElaboratedTypeLoc(ElaboratedTypeLoc type) {
    if (type.getQualifierLoc()) qualified_.insert(type.getNamedTypeLoc().getBeginLoc());
    return true;
  }

  bool VisitTypeLoc(TypeLoc type) {
    if (const auto tag = type.getAs<TagTypeLoc>(); tag && !tag.isDefinition()) note(tag.getNameLoc(), tag.getDecl());
    if (const auto alias = type.getAs<TypedefTypeLoc>()) note(alias.getNameLoc(), alias.getTypedefNameDecl());
    if (const auto own = type.getAs<InjectedClassNameTypeLoc>()) note(own.getNameLoc(), own.getDecl());
    if (const auto used = type.getAs<UsingTypeLoc>()) note(used.getNameLoc(), used.getFoundDecl()->getTargetDecl());
    if (const auto instance = type.getAs<TemplateSpecializationTypeLoc>())
      note(instance.getTemplateNameLoc(), instance.getTypePtr()->getTemplateName().getAsTemplateDecl(), true);
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr* name) {
    if (!name->hasQualifier()) note(name->getLocation(), name->getDecl(), name->hasExplicitTemplateArgs());
    return true;
  }

  bool VisitMemberExpr(MemberExpr* member) { return found_.members.push_back(member), true; }
  bool VisitCXXConstructExpr(CXXConstructExpr* made) { return found_.constructions.emplace_back(made, current_), true; }

  bool VisitNamedDecl(NamedDecl* declaration) {
    if (declaration->getIdentifier() != nullptr && declaration->getName() == "val")
      found_.scopes_with_val.push_back(declaration->getDeclContext()->getRedeclContext());
    if (const auto* function = dyn_cast<FunctionDecl>(declaration)) found_.functions.push_back(function);
    if (isa<VarDecl, FieldDecl>(declaration)) found_.variables.push_back(cast<DeclaratorDecl>(declaration));
    if (const auto* record = dyn_cast<CXXRecordDecl>(declaration); record && record->isThisDeclarationADefinition())
      found_.records.push_back(record);
    const auto* const directive = dyn_cast<UsingDirectiveDecl>(declaration);
    if (directive != nullptr && directive->getNominatedNamespace()->getName() == "Concurrency")
      found_.library_directives.push_back(directive);
    return true;
  }

 private:
  void note(SourceLocation where, const NamedDecl* target, bool has_template_arguments = false) {
    if (target != nullptr && target->getIdentifier() != nullptr && !qualified_.contains(where))
      found_.names.push_back({where, target, current_, has_template_arguments});
  }

  const unit& unit_;
  survey& found_;
  const Decl* current_ = nullptr;
  std::set<SourceLocation> qualified_;
};

}  // namespace

survey::survey(const unit& parsed) { surveyor(parsed, *this).TraverseAST(parsed.context()); }

}  // namespace amp::port::porter
