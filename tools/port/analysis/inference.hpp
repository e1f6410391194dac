// Works out the facts: which functions the kernels reach, and what in them becomes a val.
#pragma once

#include "program.hpp"

namespace amp::port::porter {

void infer(program& whole);

// The steps of `infer`. Each adds to the facts, and is repeated until they stop growing.
void find_host_structs(unit_facts& facts);
void pin(const FunctionDecl* function, unit_facts& facts);
void follow_device_data(const FunctionDecl* function, unit_facts& facts);

// A header that is named on the command line is a library, and its functions may be given device data.
bool is_in_named_header(const FunctionDecl* function, const unit_facts& facts);
// Gives the function a version for the device.
void reach_on_device(const FunctionDecl* function, unit_facts& facts);
// Registers the struct that a type is made of, and the structs in that one.
void twin(QualType type, unit_facts& facts);
void make_val(const Decl* declaration, unit_facts& facts);

}  // namespace amp::port::porter
