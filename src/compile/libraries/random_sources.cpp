#include "compile/libraries/random_sources.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/Support/Regex.h>

namespace heddle::compile {

using namespace llvm;

namespace {

// On the functions of <random> whose numbers the program cannot foresee.
constexpr StringLiteral kUnforeseen = "heddle-unforeseen";

bool isEngine(StringRef name) {
  return name.starts_with("_ZNSt23mersenne_twister_engineI") ||
         name.starts_with("_ZNSt26linear_congruential_engineI");
}

bool isCanonical(StringRef name) { return name.starts_with("_ZSt18generate_canonicalI"); }

bool isUniformInteger(StringRef name) {
  return name.starts_with("_ZNSt24uniform_int_distributionI") && name.ends_with("10param_typeE") &&
         name.contains("EclI");
}

// Whether the value is computed from a number of std::random_device that nothing else gets.
bool isFreshEntropy(const llvm::Value* value) {
  if (!value->hasOneUse()) return false;
  if (const auto* call = dyn_cast<CallBase>(value))
    return call->getCalledOperand()->getName() == "_ZNSt13random_deviceclEv";
  return isa<CastInst, BinaryOperator>(value) &&
         any_of(cast<User>(value)->operand_values(), isFreshEntropy);
}

// A generator with a seed that the program knows must repeat its sequence. Which engine a number
// comes from is not followed, so all must have fresh seeds.
bool hasOnlyFreshSeeds(const Module& module) {
  static const Regex kSeeds("EEE?(C[12]|4seed)[EI]");
  return all_of(module, [](const Function& function) {
    if (!isEngine(function.getName()) || !kSeeds.match(function.getName())) return true;
    return all_of(function.users(), [](const User* user) {
      const auto* call = dyn_cast<CallBase>(user);
      return call != nullptr && (isEngine(call->getFunction()->getName()) ||
                                 (call->arg_size() == 2 && isFreshEntropy(call->getArgOperand(1))));
    });
  });
}

}  // namespace

void markUnforeseenNumbers(Module& module) {
  if (module.getFunction("_ZNSt13random_deviceclEv") == nullptr || !hasOnlyFreshSeeds(module))
    return;
  for (Function& function : module) {
    const StringRef name = function.getName();
    const bool isDistribution =
        (isCanonical(name) || isUniformInteger(name)) &&
        (name.contains("23mersenne_twister_engine") ||
         name.contains("26linear_congruential_engine") || name.contains("13random_device"));
    if (isDistribution || (isEngine(name) && name.ends_with("EclEv")))
      function.addFnAttr(kUnforeseen);
  }
}

std::optional<RandomFunction> asRandomFunction(const Function& function) {
  using enum abi::RandomSource;
  using enum RandomRange;
  const StringRef name = function.getName();
  const bool isFraction = function.getReturnType()->isFloatingPointTy();
  if (!isFraction && !function.getReturnType()->isIntegerTy()) return {};
  if (function.hasFnAttribute(kUnforeseen))
    return {{System, isFraction ? Fraction : isUniformInteger(name) ? BetweenEnds : Unknown}};
  if (!function.isDeclaration()) return {};
  if (is_contained({"rand", "random", "lrand48", "drand48"}, name))
    return {{Rand, isFraction ? Fraction : Bits31}};
  if (is_contained({"arc4random", "_ZNSt13random_device9_M_getvalEv"}, name))
    return {{System, Bits32}};
  if (name == "arc4random_uniform") return {{System, BelowArgument}};
  return {};
}

bool isLibraryPick(const Function& function) {
  const StringRef name = function.getName();
  return name.contains("5tokio7runtime7context12thread_rng_n") && !name.contains("closure") &&
         function.arg_size() == 1 && function.getArg(0)->getType()->isIntegerTy(32);
}

}  // namespace heddle::compile
