// Checks that the passes have found all that they look for in Rust's standard library.
#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <string>

namespace heddle::compile {

// Both modules are instrumented; `probe` is support/rust_probe.rs. Returns a phrase for a message.
[[nodiscard]] std::optional<std::string> findUnrecognisedPart(const llvm::Module& library,
                                                              const llvm::Module& probe);

}  // namespace heddle::compile
