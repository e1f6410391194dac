// What is known of the whole program, and the questions that this answers about declarations.
#pragma once

#include <deque>

#include "../text/edits.hpp"
#include "survey.hpp"

namespace amp::port::porter {

// Names a declaration by where it is written. All units and all instances of a template thus share their facts, as
// they share the text that is changed. A function's key also stands for its result.
using key = std::string;

// These only ever grow.
struct facts {
  std::set<key> vals;              // The variables, parameters, fields, results and casts that become vals.
  std::set<key> pinned;            // Those that stay plain unless they hold device data: an extent is made of them.
  std::set<key> generic;           // Those whose type, as a template gives it, is not always one that a val can hold.
  std::set<key> separate;          // The arrays that an index is made from. They become arrays of separate vals.
  std::set<key> device_functions;  // The functions that get a version for the device.
  std::set<key> host_functions;    // The functions that are also called as they were.
  std::set<key> two_sided;         // Those that do one thing on the host and another on the device.
  std::set<key> host_structs;      // The structs that the host or memory holds, whose own fields must stay plain.
  std::set<key> elements;          // Those of them that are the elements of an array, a view or tile memory.
  std::set<key> bases;             // The structs that others derive from.
  std::set<key> twinned;           // The structs that a val holds somewhere, and so are registered.
  bool declares_val = false;       // Whether a namespace of the user's has something called `val`.
};

// The facts, as one unit sees them.
class unit_facts {
 public:
  unit_facts(const unit& parsed, facts& known) : parsed(parsed), found(parsed), known(known) {}

  const key& key_of(const Decl* declaration);
  [[nodiscard]] key key_of(const ExplicitCastExpr* cast) const;
  bool has(const std::set<key>& set, const Decl* declaration) { return set.contains(key_of(declaration)); }
  [[nodiscard]] bool is_users(const Decl* declaration) const { return parsed.is_users(declaration->getLocation()); }

  // Functions, and their overloads on `restrict`.
  restriction restriction_of(const FunctionDecl* function);
  bool is_amp_only(const FunctionDecl* function);
  // The overload that is for the other side, if the function is for one side alone.
  const FunctionDecl* rival_of(const FunctionDecl* function);
  // Whether a kernel that has only plain values for it can call it unchanged.
  bool is_plain_callable(const FunctionDecl* function);
  // Where the device's version goes, and whether it needs another name.
  layer layer_of(const FunctionDecl* function);
  bool is_renamed(const FunctionDecl* function);
  bool has_val_parameter(const FunctionDecl* function);

  // Structs. One is either registered, so that a val can hold it, or has its fields changed to vals where need be.
  // This gives the reason why it cannot be registered, or nothing if it can.
  const std::string& obstacle_to_registering(const CXXRecordDecl* record);
  // Whether it must, and can, first be moved out of its function or class. Only a struct of plain data is moved.
  bool is_hoisted(const CXXRecordDecl* record);
  bool is_registrable(const CXXRecordDecl* record);
  bool is_twinned(const CXXRecordDecl* record) { return is_registrable(record) && has(known.twinned, record); }
  // Whether a copy constructor, an assignment or a destructor does just what the compiler's own would.
  bool is_like_default(const FunctionDecl* function);

  // Whether memory can hold the type, and whether a val can.
  bool is_element(QualType type);
  bool fits_val(QualType type);
  bool is_val(const Decl* declaration);

  const unit& parsed;
  const survey found;
  facts& known;
  llvm::SetVector<const FunctionDecl*> device_bodies, host_bodies;  // The definitions that run on each side.
  std::map<const FunctionDecl*, bool> plain_callable;               // Cleared whenever the facts have grown.

 private:
  bool reaches_rival(const FunctionDecl* function, std::set<const FunctionDecl*>& seen);
  std::string find_obstacle(const CXXRecordDecl* record);

  std::map<const Decl*, key> keys_;
  std::map<const CXXRecordDecl*, std::string> obstacles_;
};

struct program {
  explicit program(const std::vector<std::unique_ptr<unit>>& parsed) {
    for (const std::unique_ptr<unit>& each : parsed) units.emplace_back(*each, known);
  }

  facts known;
  std::deque<unit_facts> units;
};

}  // namespace amp::port::porter
