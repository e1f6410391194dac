// `c ? some_val : plain` has the type of the val, where C++ would promote both arms. This finds such expressions, and
// tells which uses of one give another result than plain operands would.
#pragma once

#include <cmath>

#include "library.hpp"

namespace amp::port::check {

// As much of a number's type as decides its promotions.
struct number {
  bool is_floating = false;
  unsigned bits = 32;
  bool is_signed = true;

  bool operator==(const number&) const = default;

  [[nodiscard]] number promoted() const { return bits < 32 ? number{is_floating} : *this; }

  // The usual arithmetic conversions.
  [[nodiscard]] number with(number other) const {
    const number a = promoted(), b = other.promoted();
    if (a.is_floating != b.is_floating) return a.is_floating ? a : b;
    if (a.bits != b.bits) return a.bits > b.bits ? a : b;
    return a.is_signed ? b : a;
  }

  [[nodiscard]] bool is_no_wider_than(number other) const {
    return is_floating == other.is_floating && bits <= other.bits;
  }

  [[nodiscard]] bool can_hold(long double constant) const {
    if (is_floating) {
      int exponent = 0;
      const long double digits = std::ldexp(std::frexp(constant, &exponent), bits == 16 ? 11 : bits == 32 ? 24 : 53);
      return digits == std::trunc(digits);
    }
    const long double end = std::ldexp(1.0L, static_cast<int>(bits) - (is_signed ? 1 : 0));
    return constant < end && constant >= (is_signed ? -end : 0);
  }

  [[nodiscard]] std::string name() const {
    if (is_floating) return bits == 32 ? "float" : bits == 64 ? "double" : "long double";
    return std::string(is_signed ? "" : "unsigned ") + (bits == 32 ? "int" : "long long");
  }
};

// Of a plain number or a val of one.
inline std::optional<number> number_of(clang::QualType type, const library& known, const clang::ASTContext& context) {
  if (known.is_val(type)) type = known.held_by(type);
  if (type->isRealFloatingType()) return number{true, static_cast<unsigned>(context.getTypeSize(type))};
  if (type->isIntegralOrUnscopedEnumerationType())
    return number{false, context.getIntWidth(type), type->isSignedIntegerOrEnumerationType()};
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record != nullptr && is_named(*record, "amp::half")) return number{true, 16};
  return std::nullopt;
}

struct narrowing {
  const clang::Expr* choice;
  clang::QualType held;
  number kept;      // The type that it has.
  number wanted;    // The type that it would have with plain operands.
  bool is_exact;    // The plain arm is a constant that keeps its value.
  bool is_refused;  // The plain arm is a constant that does not fit an integer val.

  // Whether its value, though not its type, is that which plain operands would give.
  [[nodiscard]] bool keeps_value() const { return is_exact && (wanted.is_signed || !kept.is_signed); }

  [[nodiscard]] bool harms_conversion_to(number target) const {
    return !keeps_value() && !target.is_no_wider_than(kept) && (target.is_floating || !kept.is_floating);
  }

  [[nodiscard]] bool harms_arithmetic_with(number other) const {
    return !is_exact || kept.with(other) != wanted.with(other) || (!keeps_value() && other.bits > kept.bits);
  }

  // For `target += it` and the like, whose result is cut down to the target anyway.
  [[nodiscard]] bool harms_update_of(number target) const {
    return !(is_exact && target.is_no_wider_than(kept)) && harms_arithmetic_with(target);
  }
};

// An arm of `?:`, before it was converted to the type of the result.
inline const clang::Expr* as_written(const clang::Expr* arm) {
  const clang::Expr* inner = arm->IgnoreImplicit()->IgnoreParens();
  const auto* built = llvm::dyn_cast<clang::CXXConstructExpr>(inner);
  if (built != nullptr && !llvm::isa<clang::CXXTemporaryObjectExpr>(built) && built->getNumArgs() > 0)
    inner = built->getArg(0);
  return inner == arm ? arm : as_written(inner);
}

// The values that a plain arm can have, or none if it is not a constant or a choice among constants.
inline std::vector<long double> constants_of(const clang::Expr& arm, const clang::ASTContext& context) {
  if (const auto* nested = llvm::dyn_cast<clang::ConditionalOperator>(arm.IgnoreParenImpCasts())) {
    std::vector<long double> all = constants_of(*nested->getTrueExpr(), context);
    const std::vector<long double> rest = constants_of(*nested->getFalseExpr(), context);
    if (all.empty() || rest.empty()) return {};
    all.insert(all.end(), rest.begin(), rest.end());
    return all;
  }
  clang::Expr::EvalResult result;
  if (!arm.EvaluateAsRValue(result, context)) return {};
  if (result.Val.isInt()) return {result.Val.getInt().roundToDouble(result.Val.getInt().isSigned())};
  if (!result.Val.isFloat()) return {};
  bool is_rounded = false;
  result.Val.getFloat().convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &is_rounded);
  return {result.Val.getFloat().convertToDouble()};
}

inline std::optional<narrowing> narrowing_of(const clang::ConditionalOperator& choice, const library& known,
                                             const clang::ASTContext& context) {
  if (!known.is_val(choice.getType())) return std::nullopt;
  const std::optional<number> kept = number_of(choice.getType(), known, context);
  for (const clang::Expr* arm : {as_written(choice.getTrueExpr()), as_written(choice.getFalseExpr())}) {
    const std::optional<number> given = number_of(arm->getType(), known, context);
    if (!kept || !given || *given == *kept || kept->with(*given) == *kept) continue;
    const std::vector<long double> constants = constants_of(*arm, context);
    const bool all_fit = llvm::all_of(constants, [&](long double each) { return kept->can_hold(each); });
    return narrowing{.choice = &choice,
                     .held = known.held_by(choice.getType()),
                     .kept = *kept,
                     .wanted = kept->with(*given),
                     .is_exact = all_fit && !constants.empty(),
                     .is_refused = !all_fit && !kept->is_floating};
  }
  return std::nullopt;
}

}  // namespace amp::port::check
