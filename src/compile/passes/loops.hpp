// Makes every loop count its iterations, and tell the runtime what each did to its registers.
#pragma once

#include "compile/passes/pass_runner.hpp"

namespace heddle::compile {

// Run before accesses are lowered: it must see the program's own instructions.
void instrumentLoops(llvm::Function& function, PassRunner& runner);

}  // namespace heddle::compile
