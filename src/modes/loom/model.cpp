
#include "modes/loom/model.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/memory/unshared.hpp"
#include "runtime/os/model.hpp"

namespace heddle::runtime::loom {
namespace {

// These three are as in rust/loom/src/runtime.rs.
struct Text {
  const char* bytes;
  std::size_t size;
};
enum class Tracked : std::uint32_t { Arc, Allocation };  // NOLINT(performance-enum-size)
// NOLINTNEXTLINE(performance-enum-size)
enum class CellStep : std::uint32_t { BeginRead, EndRead, BeginWrite, EndWrite };

struct TrackedBlock {
  Address begin;
  Tracked what;
};

struct ModelThread {
  const void* record = nullptr;  // the crate's own
  RunList<TrackedBlock> tracked;
};
const PerThread<ModelThread> modelThreads;

const CheckState<std::optional<Model>> model;
const CheckState<std::string> failureOfModel;

// The count of readers changes unchecked. Only a writer looks at it, and that is a race unless the
// change is ordered with it.
bool stepCell(std::uint32_t* state, CellStep step) {
  constexpr std::uint32_t kWriting = UINT32_MAX;
  const std::uint32_t old = load(state);
  switch (step) {
    case CellStep::BeginRead:
      if (old != kWriting) *state = old + 1;
      return old != kWriting;
    case CellStep::EndRead:
      if (old != 0 && old != kWriting) *state = old - 1;
      return true;
    case CellStep::BeginWrite:
      store(state, old == 0 ? kWriting : old);
      return old == 0;
    case CellStep::EndWrite:
      store(state, 0);
      return true;
  }
  return false;
}

void track(Address address, std::uint64_t size, Tracked what) {
  constexpr std::uint64_t kMostOverhead = 64;  // beyond that of alignment
  if (!*model) return;
  const Block* block = blockNear(address);
  if (block == nullptr || block->storage != Region::Storage::Heap ||
      block->size > 2 * size + kMostOverhead) {
    return noteAssumption({"loom-custom-allocator",
                           "loom's leak tracking leaves out what a custom allocator hands out"});
  }
  modelThreads->tracked.push({block->begin, what});
}

// Whether the running thread is a model's own, so that its panic fails the model.
bool isModelThread() { return *model && modelThreads->record != nullptr; }

// The block at `begin` is dead, and another is about to get its address.
void stopTracking(Address begin) {
  for (const auto& thread : machine.threads) {
    if (!modelThreads.isUsedBy(thread->id)) continue;
    modelThreads.of(thread->id).tracked.removeIf([&](const TrackedBlock& block) {
      return block.begin == begin;
    });
  }
}

}  // namespace

const Model* currentModel() { return *model ? &**model : nullptr; }

void returnFromModel(std::string failure) {
  model->reset();
  *failureOfModel = std::move(failure);
  resumeStartUp();
}

std::optional<Leak> findTrackedLeak() {
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    for (const auto& [begin, what] : modelThreads.of(thread->id).tracked) {
      if (isDead(*blockNear(begin))) continue;
      const Region region = *regionAt(begin);
      const bool isArc = what == Tracked::Arc;
      return Leak{{.verdict = Verdict::Leak,
                   .message = isArc ? "an `Arc` or a waker is never dropped"
                                    : "a tracked value or allocation is never freed",
                   .point = {.thread = region.owner, .address = begin, .size = region.size},
                   .leaks = {region}},
                  isArc ? "Arc leaked" : "Allocation leaked"};
    }
  }
  return std::nullopt;
}

void attachModels(Observers& observers) {
  observers.actsAsMain.attach(isModelThread);
  observers.addressReused.attach(stopTracking);
}

}  // namespace heddle::runtime::loom

using namespace heddle;                 // NOLINT(google-build-using-namespace)
using namespace heddle::runtime;        // NOLINT(google-build-using-namespace)
using namespace heddle::runtime::loom;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

// In each run the first thread only starts the model. So all that the runtime knows of that thread
// still holds when start-up goes on.
Text __heddle_loom_model(const Bounds* bounds, bool logs, void* (*routine)(void*), void* argument) {
  if (*model) unsupported("a `loom::model` within another");
  if (machine.concurrent) {
    unsupported(
        "a `loom::model` in a test that has already started a thread, waited, or used a weak "
        "compare-exchange outside any model");
  }
  *model = {*bounds, logs, unwindCallStack()};
  leaveStartUp();
  if (machine.concurrent) {
    spawnThread(routine, argument);
    endThread();
  }
  const std::size_t size = failureOfModel->size();
  if (size == 0) return {nullptr, 0};
  void* text = allocate(size, 1, Contents::Uninitialised, Region::Storage::ThreadLocal);
  storeBytes(text, failureOfModel->data(), size);
  return {static_cast<const char*>(text), size};
}

void __heddle_loom_refuse(Text message) { fail(Verdict::Error, {message.bytes, message.size}); }

Thread* __heddle_loom_spawn(void* (*routine)(void*), void* argument) {
  return &spawnThread(routine, argument);
}

void __heddle_loom_join(Thread* thread) { joinThread(*thread); }

void __heddle_loom_adopt(const void* record) { modelThreads->record = record; }

const void* __heddle_loom_record() { return modelThreads->record; }

void* __heddle_loom_allocate(std::size_t size, std::size_t alignment) {
  return allocate(size, alignment, Contents::Uninitialised, Region::Storage::ThreadLocal);
}

void __heddle_loom_track(const void* address, std::size_t size, Tracked what) {
  track(addressOf(address), size, what);
}

void* __heddle_loom_new_cell() {
  static constexpr abi::Variable kCell{.name = "cell"};
  void* state = allocate(sizeof(std::uint32_t), 1, Contents::Zero);
  machine.self->heap.blocks.back().variable = &kCell;
  makeImmortal(addressOf(state));
  return state;
}

bool __heddle_loom_cell(std::uint32_t* state, CellStep step) { return stepCell(state, step); }

// compile/passes/loom_counts.cpp makes the calls to this one.
void __heddle_loom_shares_rc() {
  if (*model) noteAssumption({"loom-shared-rc", "as under loom, threads may share an `Rc`"});
}

void __heddle_loom_give(void* token) {
  accessAtomic(addressOf(token),
               updateOf(4, Update::Exchange, 1, Order::Release, Operation::Unpark));
}

void __heddle_loom_take(void* token) {
  const Action take = updateOf(4, Update::Exchange, 0, Order::Acquire, Operation::Park);
  accessAtomic(addressOf(token), inTurn(take, Test::Equal, 1));
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
