// Changes declared types to vals, and keeps the user's own spelling of each part.
//
//   const float* p, w[N]    becomes    val<const float*> p; const val<float[N]> w
#include "rewrite.hpp"

namespace amp::port::porter {
namespace {

TypeLoc without_sugar(TypeLoc type) {
  const TypeLoc bare = type.getUnqualifiedLoc().IgnoreParens();
  if (const auto adjusted = bare.getAs<AdjustedTypeLoc>()) return without_sugar(adjusted.getOriginalLoc());
  if (const auto attributed = bare.getAs<AttributedTypeLoc>()) return without_sugar(attributed.getModifiedLoc());
  return bare == type ? type : without_sugar(bare);
}

// What a reference, pointer or array that is written out leads to.
TypeLoc next_inner(TypeLoc type) {
  type = without_sugar(type);
  const bool is_compound = type.getAs<ReferenceTypeLoc>() || type.getAs<PointerTypeLoc>() || type.getAs<ArrayTypeLoc>();
  return is_compound ? type.getNextTypeLoc() : TypeLoc();
}

TypeLoc base_of(TypeLoc type) { return next_inner(type) ? base_of(next_inner(type)) : without_sugar(type); }

bool has_pointer(TypeLoc type) {
  return type && (without_sugar(type).getAs<PointerTypeLoc>() || has_pointer(next_inner(type)));
}

// A type in the parts that go around a name.
struct declarator {
  std::string specifier, prefix, suffix;
  bool only_wraps = true;  // Whether `val<` and `>` around the base type are all that changes.
};

struct declaration_kind {
  bool is_parameter = false, is_separate = false, is_tile_static = false;
};

class type_speller {
 public:
  // An array's size may be left to its initialiser, and is then taken from `actual`.
  type_speller(TypeLoc type, QualType actual, editor& edit) : type_(type), actual_(actual), edit_(edit) {}

  std::optional<span> base() const { return edit_.text_to_change(base_of(type_).getSourceRange()); }

  // A type that is deduced, or taken from an expression that is a val, is one already.
  bool is_deduced() const {
    const TypeLoc base_type = base_of(type_);
    if (const auto taken = base_type.getAs<DecltypeTypeLoc>()) {
      const Expr* const source = taken.getUnderlyingExpr();
      return source->isInstantiationDependent() || values(edit_.facts, true).is_val(source);
    }
    const auto text = edit_.facts.parsed.span_of(base_type.getSourceRange());
    return base_type.getAs<AutoTypeLoc>() || (text && edit_.files.text_of(*text) == "auto");
  }

  declarator as_val(declaration_kind kind) const {
    declarator made;
    TypeLoc held = type_;
    for (; stays_outside(held, kind); held = next_inner(held)) {
      const TypeLoc outer = without_sugar(held);
      if (const auto array = outer.getAs<ArrayTypeLoc>(); array && !(kind.is_parameter && held == type_)) {
        made.suffix += bounds_of(array);
      } else {
        made.prefix.insert(0, outer.getAs<RValueReferenceTypeLoc>() ? "&&"
                              : outer.getAs<ReferenceTypeLoc>()     ? "&"
                                                                    : "*");
      }
    }
    // A val array would be copied, where a C array decays.
    const bool decays = kind.is_parameter && held == type_ && held.getType()->isArrayType();
    const bool is_const = !decays && held.getType().isConstant(edit_.facts.parsed.context());
    const std::string inside = decays ? decayed(held) : abstract(held, "", /*keeps_const=*/false);
    const std::string wrapper = edit_.ours(kind.is_tile_static ? "tile_static" : "val", type_.getBeginLoc());
    made.specifier = (is_const ? "const " : "") + wrapper + "<" + inside + ">";
    made.only_wraps = !next_inner(held) && !decays && !held.getType().isVolatileQualified() && !is_hidden(held);
    if (is_hidden(held) && held.getType()->isReferenceType()) made.prefix = "&";
    return made;
  }

 private:
  static bool stays_outside(TypeLoc type, declaration_kind kind) {
    const TypeLoc bare = without_sugar(type);
    return bare.getAs<ReferenceTypeLoc>() || has_pointer(next_inner(type)) ||
           (kind.is_separate && bare.getAs<ArrayTypeLoc>());
  }

  // Whether a typedef brings a `const` or a reference with it, which cannot go inside a val.
  static bool is_hidden(TypeLoc type) {
    const QualType named = without_sugar(type).getType();
    return !next_inner(type) && (named.getCanonicalType().hasQualifiers() || named->isReferenceType());
  }

  std::string bounds_of(ArrayTypeLoc array) const {
    if (array.getSizeExpr() != nullptr)
      if (const auto text = edit_.facts.parsed.span_of(array.getBracketsRange())) return edit_.quoted(*text);
    const ASTContext& context = edit_.facts.parsed.context();
    const ConstantArrayType* known = context.getAsConstantArrayType(array.getType());
    if (known == nullptr) known = context.getAsConstantArrayType(actual_);
    return known != nullptr ? "[" + llvm::toString(known->getSize(), 10, false) + "]" : "[]";
  }

  std::string decayed(TypeLoc array) const {
    if (!next_inner(array)) return "std::decay_t<" + abstract(array, "", true) + ">";
    return abstract(next_inner(array), array.getType().isConstQualified() ? " const*" : "*", true);
  }

  // The type as it is written with no name in it, with `inner` where the name would be.
  std::string abstract(TypeLoc type, const std::string& inner, bool keeps_const) const {
    const TypeLoc bare = without_sugar(type);
    if (const auto array = bare.getAs<ArrayTypeLoc>()) {
      const bool is_pointed_to = StringRef(inner).contains('*');
      return abstract(next_inner(bare), (is_pointed_to ? "(" + inner + ")" : inner) + bounds_of(array), keeps_const);
    }
    if (bare.getAs<PointerTypeLoc>()) return abstract(next_inner(bare), "*" + inner, true);
    const std::string name = edit_.quoted(*base(), depth::type);
    if (!keeps_const && is_hidden(type)) return "std::remove_cvref_t<" + name + ">" + inner;
    return (keeps_const && type.getType().isLocalConstQualified() ? "const " : "") + name + inner;
  }

  TypeLoc type_;
  QualType actual_;
  editor& edit_;
};

void wrap_base(const span& base, SourceLocation where, bool is_tile_static, editor& edit) {
  edit.add(base, depth::type, {edit.ours(is_tile_static ? "tile_static" : "val", where) + "<", std::nullopt, ">"});
}

void remove_tile_static(const Decl* variable, editor& edit) {
  const SourceManager& locations = edit.facts.parsed.locations();
  const SourceLocation word =
      locations.getImmediateExpansionRange(variable->getAttr<AnnotateAttr>()->getLocation()).getBegin();
  if (const auto text = edit.text_to_change(word))
    edit.add(edit.files.with_spaces_after(*text), depth::word, {"", "", ""});
}

// Rewrites one declarator after another, and starts a new declaration wherever the specifier changes.
class group_rewriter {
 public:
  explicit group_rewriter(editor& edit) : edit_(edit) {}

  void add(const DeclaratorDecl* each, bool is_val) {
    const TypeLoc type = each->getTypeSourceInfo()->getTypeLoc();
    const type_speller speller(type, each->getType(), edit_);
    const std::optional<span> base = speller.base();
    if (!base) return;
    const span whole_base = edit_.files.with_qualifiers(*base);
    const declaration_kind kind{isa<ParmVarDecl>(each), edit_.facts.has(edit_.facts.known.separate, each),
                                has_mark(each, "tile_static")};
    declarator made{edit_.files.text_of(whole_base.to(base->begin)).str() + edit_.quoted(*base, depth::type) +
                        edit_.files.text_of(whole_base.from(base->end)).str(),
                    "", ""};
    if (is_val && !speller.is_deduced()) {
      made = speller.as_val(kind);
      if (previous_ == nullptr && made.only_wraps) wrap_base(*base, type.getBeginLoc(), kind.is_tile_static, edit_);
    } else if (is_val && has_pointer(type)) {
      made = {"auto", "", "", false};
    }
    if (previous_ != nullptr || !made.only_wraps) place(each, made, whole_base);
    previous_ = each;
    specifier_ = made.specifier;
  }

 private:
  void place(const DeclaratorDecl* each, const declarator& made, const span& whole_base) {
    const TypeLoc type = each->getTypeSourceInfo()->getTypeLoc();
    if (each->getIdentifier() == nullptr) {
      if (const auto text = edit_.text_to_change(type.getSourceRange()))
        edit_.add(edit_.files.with_qualifiers(*text), depth::type, {"", made.specifier + made.prefix, ""});
      return;
    }
    const SourceLocation last =
        edit_.facts.parsed.locations().isBeforeInTranslationUnit(each->getLocation(), type.getEndLoc())
            ? type.getEndLoc()
            : each->getLocation();
    const auto through = edit_.text_to_change({base_of(type).getBeginLoc(), last});
    const auto to_name = edit_.text_to_change({base_of(type).getBeginLoc(), each->getLocation()});
    if (!through || !to_name) return;
    const std::string name = edit_.files.tokens_of(*to_name).back().text.str();
    if (previous_ == nullptr)
      return edit_.add(through->from(whole_base.begin), depth::type,
                       {"", made.specifier + made.prefix + " " + name + made.suffix, ""});

    const auto before = edit_.text_to_change({base_of(type).getBeginLoc(), previous_->getEndLoc()});
    const auto comma = before ? edit_.files.next(",", *before) : std::nullopt;
    if (!comma) return;
    const span own = through->from(edit_.files.token_after(*comma).where.begin);
    const bool starts_anew = made.specifier != specifier_;
    if (starts_anew)
      edit_.add(*comma, depth::type,
                {"", edit_.files.text_of(comma->to(comma->end + 1)).back() > ' ' ? "; " : ";", ""});
    change wanted{starts_anew ? made.specifier + " " : "", std::nullopt, ""};
    if (!made.only_wraps) wanted.instead = made.prefix + name + made.suffix;
    if (starts_anew || wanted.instead) edit_.add(own, depth::type, wanted);
  }

  editor& edit_;
  const DeclaratorDecl* previous_ = nullptr;
  std::string specifier_;
};

const TagDecl* tag_defined_by(const DeclaratorDecl* variable) {
  const auto named = base_of(variable->getTypeSourceInfo()->getTypeLoc()).getAs<ElaboratedTypeLoc>();
  const TagDecl* const tag = named ? named.getTypePtr()->getOwnedTagDecl() : nullptr;
  return tag != nullptr && tag->isThisDeclarationADefinition() ? tag : nullptr;
}

// `enum side { left, right } s;` becomes `enum side { left, right }; val<side> s;`.
void end_definition(const TagDecl* tag, llvm::ArrayRef<const DeclaratorDecl*> group, editor& edit) {
  const auto is_bare = [](const DeclaratorDecl* each) { return !next_inner(each->getTypeSourceInfo()->getTypeLoc()); };
  if (tag->getIdentifier() == nullptr || !tag->isEnum() || has_mark(group.front(), "tile_static") ||
      !llvm::all_of(group, is_bare))
    return edit.report(group.front()->getLocation(),
                       "this must become a val, but its type is defined in the same declaration. Name the type first.");
  edit.wrap(tag->getBraceRange().getEnd(), depth::word, "",
            "; " + edit.ours("val", tag->getLocation()) + "<" + tag->getNameAsString() + ">");
}

}  // namespace

void rewrite_declarations(llvm::ArrayRef<const DeclaratorDecl*> group, editor& edit) {
  unit_facts& facts = edit.facts;
  const auto becomes_val = [&](const DeclaratorDecl* each) {
    if (has_mark(each, "tile_static")) return facts.is_val(each);
    return facts.has(facts.known.vals, each) && !facts.has(facts.known.generic, each);
  };
  if (llvm::none_of(group, becomes_val)) return;
  const auto* const builtin = dyn_cast<BuiltinType>(innermost(group.front()->getType()));
  if (builtin != nullptr && builtin->getKind() == BuiltinType::ULong &&
      facts.parsed.context().getTypeSize(builtin) > 32)
    edit.report(group.front()->getLocation(),
                "an `unsigned long` has 64 bits here, and had 32 on Windows. If that matters, write `unsigned`.");
  if (has_mark(group.front(), "tile_static")) remove_tile_static(group.front(), edit);
  if (const TagDecl* defined = tag_defined_by(group.front())) return end_definition(defined, group, edit);
  group_rewriter rewriter(edit);
  for (const DeclaratorDecl* each : group) rewriter.add(each, becomes_val(each));
}

void rewrite_type(TypeLoc type, editor& edit) {
  const type_speller speller(type, type.getType(), edit);
  if (speller.is_deduced()) return;
  const std::optional<span> base = speller.base();
  if (!base) return;
  const declarator made = speller.as_val({});
  if (made.only_wraps) return wrap_base(*base, type.getBeginLoc(), false, edit);
  if (const auto text = edit.text_to_change(type.getSourceRange()))
    edit.add(edit.files.with_qualifiers(*text), depth::type, {"", made.specifier + made.prefix, ""});
}

}  // namespace amp::port::porter
