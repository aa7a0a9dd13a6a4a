#include "compile/passes/promote.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Scalar/SROA.h>

#include "compile/passes/markers.hpp"
#include "compile/passes/simplify.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// Each round sees through one more level of pointers to locals that are held in locals.
constexpr unsigned kMaxRounds = 6;

struct LocalUses {
  SmallPtrSet<const Instruction*, 16> accesses;
  SmallVector<Instruction*, 2> starts;
  SmallVector<Instruction*, 2> ends;
  SmallVector<CallInst*, 2> extents;
};

// How many bytes the user of an address touches, if it is a plain access and nothing more.
std::optional<std::uint64_t> plainAccessSize(const Use& use) {
  const auto* user = cast<Instruction>(use.getUser());
  if (user->isVolatile() || user->isAtomic()) return std::nullopt;
  if (isa<LoadInst>(user) ||
      (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex())) {
    return user->getDataLayout().getTypeStoreSize(getLoadStoreType(user));
  }
  if (const auto* block = dyn_cast<MemIntrinsic>(user)) {
    if (auto* length = dyn_cast<ConstantInt>(block->getLength())) return length->getZExtValue();
  }
  return std::nullopt;
}

// Where the array of an extent's marker ends, if that is a fixed place in the local.
std::optional<std::uint64_t> endOfExtent(const CallInst& marker, const AllocaInst& local) {
  APInt begin(64, 0);
  const Extent extent = extentOf(marker);
  const llvm::Value* base = ownerOf(marker)->stripAndAccumulateConstantOffsets(
      local.getDataLayout(), begin, /*AllowNonInbounds=*/true);
  if (base != &local || extent.kind != Extent::Kind::Array) return std::nullopt;
  return begin.getZExtValue() + extent.size;
}

// Fails unless every use is a marker or a plain access within bounds.
std::optional<LocalUses> findUses(AllocaInst& local) {
  const DataLayout& layout = local.getDataLayout();
  const std::optional<TypeSize> size = local.getAllocationSize(layout);
  if (!size || size->isScalable()) return std::nullopt;
  LocalUses uses;
  SmallVector<std::tuple<Instruction*, std::uint64_t, std::uint64_t>, 8> addresses{
      {&local, 0, *size}};
  while (!addresses.empty()) {
    const auto [address, offset, end] = addresses.pop_back_val();
    for (const Use& use : address->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (auto* element = dyn_cast<GetElementPtrInst>(user)) {
        APInt step(64, 0);
        if (!element->accumulateConstantOffset(layout, step)) return std::nullopt;
        addresses.emplace_back(element, offset + step.getZExtValue(), end);
      } else if (isExtentMarker(user)) {
        const std::optional<std::uint64_t> last = endOfExtent(*cast<CallInst>(user), local);
        if (!last) return std::nullopt;
        if (use.getOperandNo() != 0) continue;
        uses.extents.push_back(cast<CallInst>(user));
        addresses.emplace_back(user, offset, std::min(end, *last));
      } else if (auto* marker = dyn_cast<LifetimeIntrinsic>(user)) {
        const bool starts = marker->getIntrinsicID() == Intrinsic::lifetime_start;
        (starts ? uses.starts : uses.ends).push_back(marker);
      } else {
        const std::optional<std::uint64_t> length = plainAccessSize(use);
        if (!length || offset > end || *length > end - offset) return std::nullopt;
        uses.accesses.insert(user);
      }
    }
  }
  return uses;
}

bool mayBeUsedOutOfScope(const LocalUses& uses) {
  if (uses.ends.empty()) return false;
  // Per block, only the starts and accesses matter, so walk those and not every instruction.
  SmallDenseMap<const BasicBlock*, SmallVector<const Instruction*, 4>, 8> events;
  for (const Instruction* start : uses.starts) events[start->getParent()].push_back(start);
  for (const Instruction* access : uses.accesses) events[access->getParent()].push_back(access);

  SmallPtrSet<const BasicBlock*, 16> seen;
  SmallVector<std::pair<const BasicBlock*, const Instruction*>, 16> pending;
  for (const Instruction* end : uses.ends) pending.emplace_back(end->getParent(), end);
  while (!pending.empty()) {
    const auto [block, after] = pending.pop_back_val();
    const Instruction* first = nullptr;
    if (const auto found = events.find(block); found != events.end()) {
      for (const Instruction* event : found->second) {
        if (after != nullptr && event->comesBefore(after)) continue;
        if (first == nullptr || event->comesBefore(first)) first = event;
      }
    }
    if (first != nullptr) {
      if (uses.accesses.contains(first)) return true;
      continue;
    }
    for (const BasicBlock* next : successors(block)) {
      if (seen.insert(next).second) pending.emplace_back(next, nullptr);
    }
  }
  return false;
}

void markUninitialised(AllocaInst& local, Instruction& after) {
  Builder builder(after.getNextNode());
  Type* type = local.getAllocatedType();
  if (!local.isArrayAllocation() && (type->isIntOrPtrTy() || type->isFloatingPointTy())) {
    builder.CreateAlignedStore(makeUninitialised(builder, type), &local, local.getAlign());
  } else {
    builder.CreateMemSet(&local, makeUninitialised(builder, builder.getInt8Ty()),
                         *local.getAllocationSize(local.getDataLayout()), local.getAlign());
  }
}

// A piece that SROA leaves in memory starts uninitialised anyway.
void removeMarkerFills(Function& function) {
  for (BasicBlock& block : function) {
    for (Instruction& instruction : make_early_inc_range(block)) {
      auto* fill = dyn_cast<MemSetInst>(&instruction);
      if (fill != nullptr && isUninitialisedMarker(fill->getValue()) &&
          isa<AllocaInst>(fill->getDest()->stripInBoundsConstantOffsets())) {
        fill->eraseFromParent();
      }
    }
  }
}

// SROA leaves such pieces behind, and their markers would stand in the way of the loop passes.
void removeUnaccessedLocals(Function& function) {
  SmallVector<AllocaInst*, 8> unaccessed;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local != nullptr && all_of(local->users(), IsaPred<LifetimeIntrinsic>))
      unaccessed.push_back(local);
  }
  for (AllocaInst* local : unaccessed) {
    while (!local->use_empty()) cast<Instruction>(local->user_back())->eraseFromParent();
    local->eraseFromParent();
  }
}

// `tried` holds the locals that an earlier round offered to SROA, or that SROA made.
bool promoteOnce(Function& function, PassRunner& runner, SmallPtrSetImpl<AllocaInst*>& tried) {
  SmallVector<AllocaInst*, 16> kept;
  SmallVector<std::pair<AllocaInst*, LocalUses>, 8> offered;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local == nullptr) continue;
    std::optional<LocalUses> uses = tried.contains(local) ? std::nullopt : findUses(*local);
    if (uses && !mayBeUsedOutOfScope(*uses)) {
      offered.emplace_back(local, std::move(*uses));
    } else {
      kept.push_back(local);
    }
  }
  if (offered.empty()) return false;

  for (auto& [local, uses] : offered) {
    for (CallInst* marker : uses.extents) removeExtentMarker(*marker);
    markUninitialised(*local, *local);
    for (Instruction* start : uses.starts) markUninitialised(*local, *start);
  }
  SmallVector<Instruction*, 16> pins;
  for (AllocaInst* local : kept) pins.push_back(pin(*local));
  runner.run(SROAPass(SROAOptions::PreserveCFG), function);
  for (Instruction* call : pins) call->eraseFromParent();
  removeMarkerFills(function);

  const SmallPtrSet<AllocaInst*, 16> wasKept(from_range, kept);
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* local = dyn_cast<AllocaInst>(&instruction);
    if (local != nullptr && !wasKept.contains(local)) tried.insert(local);
  }
  return true;
}

}  // namespace

void promoteLocals(Function& function, PassRunner& runner) {
  simplify(function);
  // After a longjmp, a local must hold what was last stored, and a register would not.
  if (function.callsFunctionThatReturnsTwice()) return;
  SmallPtrSet<AllocaInst*, 8> tried;
  for (unsigned round = 0; round < kMaxRounds && promoteOnce(function, runner, tried); ++round) {
    simplify(function);
  }
  removeUnaccessedLocals(function);
}

}  // namespace heddle::compile
