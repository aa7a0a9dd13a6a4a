#include "compile/libraries/parallelism.hpp"

#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// Each algorithm of libstdc++ hands its policy to one of these "patterns".
bool isParallelPattern(StringRef name) {
  return name.starts_with("_ZN6__pstl10__internal") && name.contains("__pattern_") &&
         (name.contains("15parallel_policy") || name.contains("27parallel_unsequenced_policy"));
}

bool isOpenMpCall(const Function& callee) {
  const StringRef name = callee.getName();
  return callee.isDeclaration() &&
         (name.starts_with("__kmpc_") || name.starts_with("GOMP_") || name.starts_with("omp_"));
}

}  // namespace

void refuseImplicitThreads(Module& module) {
  SmallVector<std::pair<CallBase*, StringRef>> calls;
  for (Function& callee : module) {
    const bool isOpenMp = isOpenMpCall(callee);
    if (!isOpenMp && !isParallelPattern(callee.getName())) continue;
    for (User* user : callee.users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call == nullptr || call->getCalledOperand() != &callee) continue;
      calls.emplace_back(call, isOpenMp ? "OpenMP's threads"
                                        : "an algorithm with `std::execution::par` or `par_unseq`");
    }
  }
  for (const auto& [call, what] : calls) replaceWithUnsupported(*call, what);
}

}  // namespace heddle::compile
