// Gives globals their red zones and abi::Global records, and the executable its abi::Program.
#pragma once

#include "compile/passes/variables.hpp"

namespace heddle::compile {

// Run last: padding a constant would make a read past its end look as if it were in bounds.
void instrumentGlobals(llvm::Module& module, VariableRecords& variables);

// For exactly one module of an executable.
void defineProgramRecord(llvm::Module& module);

}  // namespace heddle::compile
