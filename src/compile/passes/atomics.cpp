#include "compile/passes/atomics.hpp"

#include "compile/passes/influence.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr unsigned kWide = 16;

// One shape for all four kinds of access.
struct Atomic {
  abi::WideAtomic kind = abi::WideAtomic::Load;
  Type* type = nullptr;
  llvm::Value* address = nullptr;
  llvm::Value* operand = nullptr;
  llvm::Value* expected = nullptr;
  Order order = Order::Relaxed;
  Order failure = Order::Relaxed;
  std::optional<Update> update = Update::None;  // empty if the runtime has no such operation
  bool weak = false;
};

struct Outcome {
  CallInst* hook = nullptr;
  llvm::Value* old = nullptr;
  llvm::Value* undefined = nullptr;
  llvm::Value* succeeded = nullptr;
};

std::optional<Update> updateOf(const AtomicRMWInst& update) {
  constexpr std::pair<AtomicRMWInst::BinOp, Update> kUpdates[] = {
      {AtomicRMWInst::Xchg, Update::Exchange},
      {AtomicRMWInst::Add, Update::Add},
      {AtomicRMWInst::Sub, Update::Subtract},
      {AtomicRMWInst::And, Update::And},
      {AtomicRMWInst::Nand, Update::Nand},
      {AtomicRMWInst::Or, Update::Or},
      {AtomicRMWInst::Xor, Update::Xor},
      {AtomicRMWInst::Max, Update::SignedMax},
      {AtomicRMWInst::Min, Update::SignedMin},
      {AtomicRMWInst::UMax, Update::UnsignedMax},
      {AtomicRMWInst::UMin, Update::UnsignedMin},
      {AtomicRMWInst::FAdd, Update::FloatAdd},
      {AtomicRMWInst::FSub, Update::FloatSubtract},
      {AtomicRMWInst::FMax, Update::FloatMax},
      {AtomicRMWInst::FMin, Update::FloatMin},
  };
  const Type* type = update.getType();
  if (update.isFloatingPointOperation() && !type->isFloatTy() && !type->isDoubleTy()) {
    return std::nullopt;
  }
  for (const auto& [operation, meaning] : kUpdates) {
    if (operation == update.getOperation()) return meaning;
  }
  return std::nullopt;
}

Atomic describe(Instruction& instruction) {
  using enum abi::WideAtomic;
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    return {.kind = Load,
            .type = load->getType(),
            .address = load->getPointerOperand(),
            .order = orderOf(load->getOrdering())};
  }
  if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    return {.kind = Store,
            .type = store->getValueOperand()->getType(),
            .address = store->getPointerOperand(),
            .operand = store->getValueOperand(),
            .order = orderOf(store->getOrdering())};
  }
  if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    return {.kind = Update,
            .type = update->getType(),
            .address = update->getPointerOperand(),
            .operand = update->getValOperand(),
            .order = orderOf(update->getOrdering()),
            .update = updateOf(*update)};
  }
  auto& exchange = cast<AtomicCmpXchgInst>(instruction);
  return {.kind = CompareExchange,
          .type = exchange.getNewValOperand()->getType(),
          .address = exchange.getPointerOperand(),
          .operand = exchange.getNewValOperand(),
          .expected = exchange.getCompareOperand(),
          .order = orderOf(exchange.getSuccessOrdering()),
          .failure = orderOf(exchange.getFailureOrdering()),
          .weak = exchange.isWeak()};
}

Outcome emitNarrow(Builder& builder, const Atomic& atomic, llvm::Value* how) {
  SmallVector<llvm::Value*, 4> arguments{atomic.address, how};
  if (atomic.expected != nullptr) arguments.push_back(toBits(builder, atomic.expected));
  if (atomic.operand != nullptr) arguments.push_back(toBits(builder, atomic.operand));
  if (atomic.kind == abi::WideAtomic::Store) {
    return {.hook = callHook(builder, Hook::AtomicStore, arguments)};
  }
  const bool compares = atomic.expected != nullptr;
  const Hook reading = atomic.operand != nullptr ? Hook::AtomicUpdate : Hook::AtomicLoad;
  Outcome outcome{
      .hook = callHook(builder, compares ? Hook::AtomicCompareExchange : reading, arguments)};
  outcome.old = builder.CreateExtractValue(outcome.hook, 0);
  (compares ? outcome.succeeded : outcome.undefined) = builder.CreateExtractValue(outcome.hook, 1);
  return outcome;
}

Outcome emitWide(Builder& builder, const Atomic& atomic, llvm::Value* how) {
  AllocaInst* values = makeBuffer(*builder.GetInsertBlock()->getParent(), 2 * kWide, Align(kWide));
  llvm::Value* second = builder.CreateConstGEP1_64(builder.getInt8Ty(), values, kWide);
  const auto put = [&](llvm::Value* value, llvm::Value* slot) {
    builder.CreateStore(value != nullptr ? toBits(builder, value) : builder.getIntN(8 * kWide, 0),
                        slot);
  };
  put(atomic.operand, values);
  put(atomic.expected, second);
  CallInst* hook = callHook(
      builder, Hook::AtomicWide,
      {atomic.address, how, builder.getInt32(static_cast<std::uint32_t>(atomic.kind)), values});
  return {
      .hook = hook, .old = builder.CreateLoad(builder.getInt128Ty(), second), .succeeded = hook};
}

// A compare-exchange gives a pair.
llvm::Value* resultOf(Builder& builder, const Instruction& instruction, llvm::Value* old,
                      llvm::Value* succeeded) {
  if (!isa<AtomicCmpXchgInst>(instruction)) return old;
  llvm::Value* pair = builder.CreateInsertValue(PoisonValue::get(instruction.getType()), old, 0);
  return builder.CreateInsertValue(pair, builder.CreateIsNotNull(succeeded), 1);
}

}  // namespace

Order orderOf(AtomicOrdering ordering) {
  switch (ordering) {
    case AtomicOrdering::NotAtomic:
      return Order::Plain;
    case AtomicOrdering::Unordered:
    case AtomicOrdering::Monotonic:
      return Order::Relaxed;
    case AtomicOrdering::Acquire:
      return Order::Acquire;
    case AtomicOrdering::Release:
      return Order::Release;
    case AtomicOrdering::AcquireRelease:
      return Order::AcqRel;
    case AtomicOrdering::SequentiallyConsistent:
      break;
  }
  return Order::SeqCst;
}

void lowerAtomic(Instruction& instruction, Definedness& definedness) {
  Builder builder(&instruction);
  if (auto* fence = dyn_cast<FenceInst>(&instruction)) {
    callHook(builder, Hook::Fence,
             builder.getInt32(static_cast<std::uint32_t>(orderOf(fence->getOrdering()))));
    fence->eraseFromParent();
    return;
  }
  const Atomic atomic = describe(instruction);
  const std::uint64_t size = instruction.getDataLayout().getTypeStoreSize(atomic.type);
  if (size > kWide || !isPowerOf2_64(size)) {
    return replaceWithUnsupported(instruction, "an atomic access of " + Twine(size) + " bytes");
  }
  if (!atomic.update) {
    const StringRef name =
        AtomicRMWInst::getOperationName(cast<AtomicRMWInst>(instruction).getOperation());
    return replaceWithUnsupported(
        instruction, "the atomic operation `" + name + "` on " + Twine(size) + " bytes");
  }

  llvm::Value* how = builder.getInt32(
      abi::describeAtomic(size, atomic.order, *atomic.update, atomic.failure, atomic.weak) |
      (isInert(instruction) ? abi::kBlind : 0));
  const Outcome outcome = (size == kWide ? emitWide : emitNarrow)(builder, atomic, how);
  for (llvm::Value* input : {atomic.address, atomic.operand, atomic.expected}) {
    if (input != nullptr) definedness.require(outcome.hook, input);
  }
  if (atomic.kind != abi::WideAtomic::Store) {
    llvm::Value* result = fromBits(builder, outcome.old, atomic.type);
    if (outcome.undefined != nullptr) definedness.setMask(result, outcome.undefined);
    instruction.replaceAllUsesWith(resultOf(builder, instruction, result, outcome.succeeded));
  }
  instruction.eraseFromParent();
}

void lowerWithRole(Instruction& instruction, abi::RustRole role) {
  const Atomic atomic = describe(instruction);
  if (!atomic.update) return;
  Builder builder(&instruction);
  const auto bitsOf = [&](llvm::Value* value) {
    return value != nullptr ? toBits(builder, value) : builder.getInt64(0);
  };
  const bool compares = atomic.expected != nullptr;
  const std::uint32_t how =
      abi::describeAtomic(instruction.getDataLayout().getTypeStoreSize(atomic.type), atomic.order,
                          compares ? Update::Exchange : *atomic.update, atomic.failure) |
      (compares ? abi::kConditional : 0);
  CallInst* hook =
      callHook(builder, Hook::RustAtomic,
               {atomic.address, builder.getInt32(how), bitsOf(atomic.expected),
                bitsOf(atomic.operand), builder.getInt32(static_cast<std::uint32_t>(role))});
  llvm::Value* old = fromBits(builder, builder.CreateExtractValue(hook, 0), atomic.type);
  instruction.replaceAllUsesWith(
      resultOf(builder, instruction, old, builder.CreateExtractValue(hook, 1)));
  instruction.eraseFromParent();
}

}  // namespace heddle::compile
