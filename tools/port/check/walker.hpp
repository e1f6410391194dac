// Walks through one kernel as it would run, into its helpers and down both sides of each branch, and reports what
// breaks a rule. A helper is walked anew at each call, since whether it keeps the rules depends on its arguments.
#pragma once

#include "findings.hpp"
#include "flow.hpp"
#include "survey.hpp"

namespace amp::port::check {

class walker {
 public:
  walker(const clang::ASTContext& context, const library& known, const survey& unit, verdict& into)
      : context_(context), library_(known), survey_(unit), report_(context, into), memory_(known) {}

  // `callers` says where the objects that the function is given live.
  void check(const clang::FunctionDecl& function, storage callers);

 private:
  struct argument {
    value given;
    clang::QualType type;  // Of the object itself, for the first argument of a method.
    bool is_reference;
  };

  // A method's object is its first argument.
  struct invocation {
    const clang::Expr* site;
    std::vector<argument> arguments;
  };

  struct frame {
    const clang::FunctionDecl* function;
    const invocation* call;
    const clang::Expr* blamed;  // In the standard library or a generated function: the user's call that led there.
    value self{};
    value result{};
    std::map<const clang::ValueDecl*, value> variables{};
    std::map<const clang::LabelDecl*, meeting> labels{};
    const flow* switch_entry = nullptr;
  };

  struct loop_parts {
    const clang::Stmt* condition_variable = nullptr;
    const clang::Expr* condition = nullptr;
    const clang::Stmt* element = nullptr;  // Of a range-based for.
    const clang::Stmt* body = nullptr;
    const clang::Expr* step = nullptr;
    bool tests_first = true;
  };

  // statements.cpp
  void walk(const clang::Stmt* statement);
  void walk_block(const clang::CompoundStmt& block);
  void walk_if(const clang::IfStmt& statement);
  void walk_switch(const clang::SwitchStmt& statement);
  void walk_any_loop(const clang::Stmt& statement);
  void walk_loop(const loop_parts& loop);
  const clang::Expr* test_loop(const loop_parts& loop, meeting& end);
  void walk_return(const clang::ReturnStmt& statement);
  void declare(const clang::VarDecl& variable);
  void destroy(const clang::VarDecl* variable);
  value branch(const clang::Expr& condition, llvm::function_ref<value()> if_true, llvm::function_ref<value()> if_false);
  void jump(std::initializer_list<meeting::kind> kinds, meeting* label = nullptr);
  void abandon(const clang::Expr& exit);
  void close(meeting& end);
  void decide(meeting& end, const value& tested);
  [[nodiscard]] std::optional<bool> constant(const clang::Expr* condition) const;

  // expressions.cpp
  value evaluate(const clang::Expr* expression);
  value evaluate_by_kind(const clang::Expr& expression);
  value evaluate_name(const clang::ValueDecl& named);
  value evaluate_member(const clang::MemberExpr& access);
  value evaluate_cast(const clang::CastExpr& cast);
  value evaluate_unary(const clang::UnaryOperator& operation);
  value evaluate_binary(const clang::BinaryOperator& operation);
  value evaluate_choice(const clang::ConditionalOperator& choice);
  value evaluate_children(const clang::Expr& expression);

  // variables.cpp
  value read(const value& place);
  void read_changes(const object* changed, value& result);
  void write(const clang::Expr& site, const value& place, const value& written, bool replaces);
  void assign(const clang::Expr& site, const value& place, clang::QualType type, const value& assigned);
  void check_is_inside(const clang::Expr& site, const places& written);
  value hold(clang::QualType type, const value& initial);
  void bind(const clang::VarDecl& variable, const value& initial);
  void store(object* target, clang::QualType type, const value& stored);
  void note_choice(const object* target, clang::QualType type, const value& stored);
  void initialise(object* target, clang::QualType type, const clang::Expr* initialiser);
  void initialise_list(object* target, const clang::InitListExpr& list);
  value make_object(const clang::Expr& initialiser);
  value make_closure(const clang::LambdaExpr& lambda);
  value make_on_heap(const clang::CXXNewExpr& creation);
  value allocate(clang::QualType type);
  value member_of(const value& whole, const clang::FieldDecl& field);

  // calls.cpp
  value evaluate_call(const clang::CallExpr& call);
  void construct(object* target, const clang::CXXConstructorDecl& constructor, invocation call);
  argument evaluate_argument(const clang::Expr& given);

  value invoke(const clang::FunctionDecl& callee, const invocation& call);
  value follow(const clang::FunctionDecl& definition, const invocation& call);
  void bind_arguments();
  void bind_captures(const clang::CXXRecordDecl& closure);
  void initialise_members(const clang::CXXConstructorDecl& constructor);

  // indirect_calls.cpp
  value call_member_pointer(const clang::BinaryOperator& access, const clang::CallExpr& expression);
  value call_virtual(const clang::CXXMethodDecl& method, const invocation& call);
  functions callees_at(const object& target, clang::QualType signature);
  value call_indirectly(const places& targets, clang::QualType signature, const invocation& call);
  value call_std_function(const clang::CXXMethodDecl& method, const invocation& call);

  // opaque_calls.cpp
  value call_language(const clang::FunctionDecl& callee, const invocation& call);
  value call_undefined(const clang::FunctionDecl& callee, const invocation& call);
  void pass_to_undefined(const clang::FunctionDecl& callee, const clang::Expr& site, const argument& passed);
  void check_narrowed_arguments(const clang::FunctionDecl& callee, const invocation& call);
  [[nodiscard]] bool harms(const narrowing& narrowed, const clang::FunctionDecl& callee, const invocation& call,
                           std::size_t position) const;
  void report_narrowing(const narrowing& narrowed);

  frame& here() { return frames_.back(); }
  const clang::Expr& blame(const clang::Expr& site) { return here().blamed != nullptr ? *here().blamed : site; }

  const clang::ASTContext& context_;
  const library& library_;
  const survey& survey_;
  reporter report_;
  memory memory_;

  flow flow_{.is_reachable = true};
  std::deque<frame> frames_;
  std::vector<meeting*> open_;  // Of the statements and functions around the point reached, outermost first.
  std::set<const clang::FunctionDecl*> guessed_;  // The possible targets of outside pointers that have been walked.
  int time_ = 0;
  int tests_of_vals_ = 0;
  int decisions_ = 0;
  int calls_ = 0;
};

// A type that the user has spelled out is meant, so what was narrowed to it is no longer suspect.
inline void accept_type_of(const value& declared) {
  for (object* each : declared.at) each->narrowed.reset();
}

inline bool has_object(const clang::FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr && method->isInstance();
}

}  // namespace amp::port::check
