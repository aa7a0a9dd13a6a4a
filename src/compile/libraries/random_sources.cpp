#include "compile/libraries/random_sources.hpp"

namespace heddle::compile {

using namespace llvm;

std::optional<abi::RandomSource> randomSourceOf(const Function& function) {
  const StringRef name = function.getName();
  if (!function.isDeclaration()) return {};
  if (is_contained({"rand", "random", "lrand48"}, name)) return abi::RandomSource::Rand;
  if (is_contained({"arc4random", "_ZNSt13random_device9_M_getvalEv"}, name))
    return abi::RandomSource::System;
  return {};
}

bool isLibraryPick(const Function& function) {
  const StringRef name = function.getName();
  const bool isOfTokio = name.contains("5tokio7runtime7context12thread_rng_n") &&
                         !name.contains("closure") && function.arg_size() == 1 &&
                         function.getArg(0)->getType()->isIntegerTy(32);
  return isOfTokio || (name == "arc4random_uniform" && function.isDeclaration());
}

}  // namespace heddle::compile
