#include "compile/passes/compound_literals.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compile/passes/code_kind.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// Clang's other unnamed temporaries may match too, and they last no longer than their block either.
bool mayBeLiteral(AllocaInst& local) {
  const auto isDirectAccess = [&](const User* user) {
    const auto* store = dyn_cast<StoreInst>(user);
    return isa<LoadInst>(user) || (store != nullptr && store->getValueOperand() != &local);
  };
  return local.isStaticAlloca() && findDVRDeclares(&local).empty() &&
         none_of(local.users(), IsaPred<LifetimeIntrinsic, PHINode>) &&
         !all_of(local.users(), isDirectAccess);
}

// The use that comes before all others, or null.
Instruction* initialisationOf(AllocaInst& local, const DominatorTree& dominators) {
  Instruction* first = nullptr;
  for (User* user : local.users()) {
    auto* use = cast<Instruction>(user);
    first = first == nullptr ? use : dominators.findNearestCommonDominator(first, use);
  }
  return is_contained(local.users(), first) ? first : nullptr;
}

bool isWithin(const Instruction& instruction, const DIScope* block) {
  const DIScope* scope =
      instruction.getDebugLoc() ? instruction.getDebugLoc()->getScope() : nullptr;
  while (scope != nullptr && scope != block) scope = scope->getScope();
  return scope != nullptr;
}

SmallVector<Instruction*> predecessorsOf(Instruction& instruction) {
  if (Instruction* previous = instruction.getPrevNode()) return {previous};
  return to_vector(map_range(predecessors(instruction.getParent()),
                             [](BasicBlock* block) { return block->getTerminator(); }));
}

// The literal lives for as long as the rest of its block can still be reached without initialising
// it anew. So an instruction that is attributed to an outer block cannot end it too soon.
void markLifetime(AllocaInst& local, Instruction& start, const DIScope* block,
                  const DominatorTree& dominators) {
  SmallPtrSet<Instruction*, 32> live{&start};
  SmallVector<Instruction*> pending;
  for (Instruction& instruction : instructions(*local.getFunction())) {
    const bool needsIt = isWithin(instruction, block) || is_contained(local.users(), &instruction);
    if (needsIt && dominators.dominates(&start, &instruction)) pending.push_back(&instruction);
  }
  while (!pending.empty()) {
    Instruction* instruction = pending.pop_back_val();
    if (live.insert(instruction).second) append_range(pending, predecessorsOf(*instruction));
  }

  SmallVector<Instruction*> ends;
  for (Instruction& instruction : instructions(*local.getFunction())) {
    const auto isLive = [&](Instruction* other) { return live.contains(other); };
    if (!isLive(&instruction) && any_of(predecessorsOf(instruction), isLive))
      ends.push_back(&instruction);
  }
  for (Instruction* end : ends) {
    if (isa<PHINode>(end) || end->isEHPad()) end = &*end->getParent()->getFirstInsertionPt();
    IRBuilder<>(end).CreateLifetimeEnd(&local);
  }
  IRBuilder<>(&start).CreateLifetimeStart(&local);
}

}  // namespace

void markCompoundLiterals(Function& function) {
  const DISubprogram* source = function.getSubprogram();
  if (source == nullptr || kindOf(function) != CodeKind::Unoptimised ||
      function.callsFunctionThatReturnsTwice()) {
    return;
  }
  const auto language =
      static_cast<dwarf::SourceLanguage>(source->getUnit()->getSourceLanguage().getName());
  if (!dwarf::isC(language)) return;
  SmallVector<AllocaInst*> literals;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local != nullptr && mayBeLiteral(*local)) literals.push_back(local);
  }
  if (literals.empty()) return;
  const DominatorTree dominators(function);
  for (AllocaInst* literal : literals) {
    const auto isReachable = [&](const User* user) {
      return dominators.isReachableFromEntry(cast<Instruction>(user)->getParent());
    };
    if (!all_of(literal->users(), isReachable)) continue;
    Instruction* start = initialisationOf(*literal, dominators);
    if (start == nullptr || !start->getDebugLoc()) continue;
    const DILocalScope* block = start->getDebugLoc()->getScope()->getNonLexicalBlockFileScope();
    if (isa<DILexicalBlock>(block)) markLifetime(*literal, *start, block, dominators);
  }
}

}  // namespace heddle::compile
