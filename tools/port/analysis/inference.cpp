#include "inference.hpp"

#include "values.hpp"

namespace amp::port::porter {
namespace {

std::size_t size_of_facts(const program& whole) {
  const facts& known = whole.known;
  std::size_t size = 0;
  for (const auto* set : {&known.vals, &known.pinned, &known.generic, &known.separate, &known.device_functions,
                          &known.host_functions, &known.two_sided, &known.host_structs, &known.twinned})
    size += set->size();
  for (const unit_facts& each : whole.units) size += each.device_bodies.size() + each.host_bodies.size();
  return size;
}

void until_settled(program& whole, llvm::function_ref<void(unit_facts&)> step) {
  for (std::size_t size = ~std::size_t{0}; std::exchange(size, size_of_facts(whole)) != size_of_facts(whole);) {
    for (unit_facts& each : whole.units) {
      each.plain_callable.clear();
      step(each);
    }
  }
}

std::vector<const FunctionDecl*> bodies_of(const unit_facts& facts) {
  std::vector<const FunctionDecl*> bodies;
  for (const FunctionDecl* each : facts.found.functions)
    if (each->doesThisDeclarationHaveABody() && each->getBody() != nullptr && !each->isDependentContext())
      bodies.push_back(each);
  return bodies;
}

void for_each_call(const Stmt* code, values& side, llvm::function_ref<void(const call&)> visit) {
  any_part(code, [&](const Stmt* statement) {
    if (const std::optional<call> made = side.resolve(statement)) visit(*made);
    return false;
  });
}

void find_kernels(unit_facts& facts) {
  values device(facts, true);
  for (const FunctionDecl* function : bodies_of(facts)) {
    for_each_call(function->getBody(), device, [&](const call& launch) {
      if (launch.callee->getNameAsString() != "parallel_for_each" || !is_in_library(launch.callee)) return;
      for_each_call(launch.callee->getBody(), device, [&](const call& made) { reach_on_device(made.callee, facts); });
    });
  }
}

// Reaches the functions that no kernel calls, but that cannot stay as they are.
void find_other_device_functions(unit_facts& facts) {
  for (const FunctionDecl* function : bodies_of(facts)) {
    if (!facts.restriction_of(function).amp || values(facts, true).is_built_in({nullptr, function, nullptr, {}}))
      continue;
    const bool is_offered = is_in_named_header(function, facts) && !is_lambda(function);
    const bool has_rival = facts.rival_of(function) != nullptr;
    const bool is_used = facts.has(facts.known.device_functions, function);
    if (is_offered || has_rival) {
      if (has_rival || !is_used)
        for (const ParmVarDecl* each : function->parameters())
          if (!facts.has(facts.known.pinned, each)) make_val(each, facts);
      if (is_offered && !facts.is_amp_only(function)) facts.known.host_functions.insert(facts.key_of(function));
      reach_on_device(function, facts);
    }
    // Its caller may be in another file, and an explicit specialisation changes with its template.
    if (is_used && !function->isTemplateInstantiation() && enclosing_function(function) == nullptr)
      reach_on_device(function, facts);
    if (facts.is_amp_only(function) && (is_used || !facts.is_plain_callable(function)))
      reach_on_device(function, facts);
  }
}

// A template's overload for the device must be told from the host's even if nothing instantiates it.
void find_unused_rivals(unit_facts& facts) {
  for (const FunctionDecl* function : facts.found.functions)
    if (function->isDependentContext() && facts.is_amp_only(function) && facts.rival_of(function) != nullptr)
      facts.known.device_functions.insert(facts.key_of(function));
}

void complete_twins(unit_facts& facts) {
  for (const CXXRecordDecl* record : facts.found.records) {
    if (record->isDependentContext()) continue;
    // Registering also replaces a copy constructor, which even an array that is only copied does not allow.
    if (facts.has(facts.known.elements, record) && !record->isTriviallyCopyable())
      twin(facts.parsed.context().getRecordType(record), facts);
    if (!facts.is_twinned(record)) continue;
    // A twin always has the default constructor of its struct.
    for (const CXXConstructorDecl* each : record->ctors())
      if (each->isDefaultConstructor() && !each->isTrivial() && each->hasBody() && facts.restriction_of(each).amp)
        reach_on_device(each, facts);
  }
}

void follow_device_functions(unit_facts& facts) {
  for (std::size_t at = 0; at < facts.device_bodies.size(); ++at) follow_device_data(facts.device_bodies[at], facts);
}

void reach_on_host(const FunctionDecl* function, unit_facts& facts) {
  if (!facts.is_users(function)) return;
  facts.known.host_functions.insert(facts.key_of(function));
  const FunctionDecl* const definition = function->getDefinition();
  if (definition == nullptr || definition->isDependentContext()) return;
  const bool has_device_version = facts.has(facts.known.device_functions, function);
  const FunctionDecl* const outer = enclosing_function(function);
  const bool is_in_copied_function = outer != nullptr && facts.layer_of(function) != layer::original;
  if (!has_device_version || is_in_copied_function) {
    facts.host_bodies.insert(definition);
  } else if (facts.layer_of(function) == layer::original) {
    reach_on_device(function, facts);
  } else if (!facts.is_amp_only(function)) {
    facts.host_bodies.insert(definition);
  }
}

// Where a template has an overload for the device, clang instantiates only that one. The host's may call whatever it
// names.
void reach_from_host_templates(unit_facts& facts) {
  for (const FunctionDecl* function : facts.found.functions) {
    if (!function->isDependentContext() || facts.is_amp_only(function) || facts.rival_of(function) == nullptr) continue;
    for (const Stmt* part : parts_of(function)) {
      any_part(part, [&](const Stmt* statement) {
        if (const auto* name = dyn_cast<OverloadExpr>(statement))
          for (const NamedDecl* each : name->decls())
            if (const FunctionDecl* named = each->getUnderlyingDecl()->getAsFunction()) reach_on_host(named, facts);
        if (const std::optional<call> made = as_call(statement)) reach_on_host(made->callee, facts);
        return false;
      });
    }
  }
}

// Finds the functions that are still called as they were written: by the host, or by a kernel with plain values.
void find_host_functions(unit_facts& facts) {
  values host(facts, false), device(facts, true);
  const auto follow = [&](const Stmt* code) {
    any_part(code, [&](const Stmt* statement) {
      if (const std::optional<call> made = host.resolve(statement)) reach_on_host(made->callee, facts);
      const auto* const name = dyn_cast<DeclRefExpr>(statement);
      const auto* const function = name != nullptr ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
      if (function != nullptr && !facts.is_amp_only(function)) reach_on_host(function, facts);
      return false;
    });
  };
  for (const FunctionDecl* function : bodies_of(facts)) {
    const FunctionDecl* const outer = enclosing_function(function);
    if (outer != nullptr && facts.has(facts.known.device_functions, outer) && !facts.host_bodies.count(outer)) continue;
    const bool stays =
        facts.layer_of(function) != layer::original && !facts.is_amp_only(function) &&
        (outer != nullptr || (facts.layer_of(function) == layer::twin && !function->isTemplateInstantiation()));
    if (stays || !facts.has(facts.known.device_functions, function)) facts.host_bodies.insert(function);
  }
  for (const DeclaratorDecl* each : facts.found.variables)
    if (const auto* global = dyn_cast<VarDecl>(each); global && global->isFileVarDecl() && global->hasInit())
      follow(global->getInit());
  for (std::size_t at = 0; at < facts.host_bodies.size(); ++at) llvm::for_each(parts_of(facts.host_bodies[at]), follow);
  for (std::size_t at = 0; at < facts.device_bodies.size(); ++at) {
    for (const Stmt* part : parts_of(facts.device_bodies[at])) {
      for_each_call(part, device, [&](const call& made) {
        if (facts.is_users(made.callee) && !device.goes_to_device(made)) reach_on_host(made.callee, facts);
      });
    }
  }
}

}  // namespace

bool is_in_named_header(const FunctionDecl* function, const unit_facts& facts) {
  const auto place = facts.parsed.place_of(function->getLocation());
  return place && place->file == facts.parsed.main_file && llvm::sys::path::extension(place->file).startswith(".h");
}

void reach_on_device(const FunctionDecl* function, unit_facts& facts) {
  if (!facts.is_users(function) || function->isTrivial()) return;
  facts.known.device_functions.insert(facts.key_of(function));
  if (const FunctionDecl* definition = function->getDefinition()) facts.device_bodies.insert(definition);
  if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
    twin(facts.parsed.context().getRecordType(constructor->getParent()), facts);
}

void twin(QualType type, unit_facts& facts) {
  const CXXRecordDecl* const record = innermost(type)->getAsCXXRecordDecl();
  if (!facts.is_registrable(record)) return;
  facts.known.twinned.insert(facts.key_of(record));
  for (const FieldDecl* field : record->fields()) twin(field->getType(), facts);
}

void make_val(const Decl* declaration, unit_facts& facts) {
  const auto* const function = dyn_cast<FunctionDecl>(declaration);
  const QualType type = function != nullptr ? function->getReturnType() : cast<ValueDecl>(declaration)->getType();
  if (!facts.fits_val(type)) return;
  facts.known.vals.insert(facts.key_of(declaration));
  twin(type, facts);
}

void infer(program& whole) {
  for (unit_facts& each : whole.units)
    for (const DeclContext* scope : each.found.scopes_with_val) whole.known.declares_val |= scope->isFileContext();
  until_settled(whole, find_host_structs);
  until_settled(whole, [](unit_facts& facts) {
    for (const FunctionDecl* function : bodies_of(facts))
      if (facts.restriction_of(function).amp) pin(function, facts);
  });
  for (unit_facts& each : whole.units) find_kernels(each);
  until_settled(whole, follow_device_functions);
  const auto on_device = [](unit_facts& facts) {
    find_other_device_functions(facts);
    find_unused_rivals(facts);
    complete_twins(facts);
    follow_device_functions(facts);
  };
  until_settled(whole, on_device);
  until_settled(whole, [&](unit_facts& facts) {
    reach_from_host_templates(facts);
    find_host_functions(facts);
    on_device(facts);
  });
}

}  // namespace amp::port::porter
