#include "tpl/states/moves.hpp"

#include <algorithm>

namespace heddle::tpl {
namespace {

// A thread may loop for ever on its own, so it must rest now and then.
constexpr std::size_t kMostLocalSteps = 256;
constexpr std::size_t kMostHops = 16;

// A local state's row has its thread and its next instruction, and then its registers.
constexpr std::size_t kPlaceBytes = 8;

std::size_t mostRegisters(const Source& source) {
  std::size_t most = 0;
  for (const Thread& thread : source.threads) most = std::max(most, thread.registers.size());
  return most;
}

}  // namespace

Moves::Moves(const Source& source, const Flow& flow, Question question, Labels& labels,
             Limits& limits)
    : source_(source),
      flow_(flow),
      question_(question),
      labels_(labels),
      localRow_(kPlaceBytes + mostRegisters(source)),
      memoryRow_(Machine(source).memory),
      locals_(localRow_.size(), limits),
      memories_(memoryRow_.size(), limits) {
  memories_.intern(memoryRow_.data());
}

Move Moves::start(std::uint32_t thread) {
  ThreadState state = Machine(source_).threads[thread];
  Hop hop;
  settle(hop, thread, state);
  return {.label = hop.label, .local = hop.local, .hasFault = hop.hasFault};
}

void Moves::list(std::uint32_t local, std::uint32_t memory, std::vector<Move>& moves) {
  for (std::uint32_t choice = 0; choice < summaries_[local].choices; choice++) {
    Move move{.local = local, .memory = memory};
    take(move, hopFrom(move, choice));
    for (std::size_t hops = 1; hops < kMostHops && move.local != kNone; hops++) {
      const Local& next = summaries_[move.local];
      const bool isSeen = move.touches.all() != 0;
      if (next.location == kNone || (isSeen && next.touches.all() != 0)) break;
      const Hop hop = hopFrom(move, 0);
      // A step that other threads can see takes place even if this thread then gets no further.
      if (isSeen && hop.local == kNone && !hop.hasFault) break;
      take(move, hop);
    }
    if (!move.isSilent || move.local != local) moves.push_back(move);
  }
}

Moves::Hop Moves::hopFrom(const Move& move, std::uint32_t choice) {
  const Local summary = summaries_[move.local];
  const std::uint8_t cell =
      summary.location == kNone ? 0 : memories_[move.memory][summary.location];
  return hops_.get(move.local, choice + cell, [&] {
    ThreadState state = stateOf(move.local);
    Hop hop{.cell = cell};
    if (run(hop, summary.thread, state, choice)) settle(hop, summary.thread, state);
    return hop;
  });
}

void Moves::take(Move& move, const Hop& hop) {
  const std::uint32_t location = summaries_[move.local].location;
  if (location != kNone && flow_.observed[location] &&
      memories_[move.memory][location] != hop.cell) {
    memories_.copy(move.memory, memoryRow_.data());
    memoryRow_[location] = hop.cell;
    move.memory = memories_.intern(memoryRow_.data());
  }
  move.touches |= summaries_[move.local].touches;
  move.label = labels_.join(move.label, hop.label);
  move.local = hop.local;
  move.closesLoop |= hop.closesLoop;
  move.hasFault = hop.hasFault;
  move.isSilent &= hop.isSilent;
}

// Returns whether the instruction completes.
bool Moves::run(Hop& hop, std::uint32_t thread, ThreadState& state, std::uint32_t choice) {
  const Step step = runStep(source_, thread, state, hop.cell, choice);
  const Operation& operation = step.instructionIn(source_);
  const bool mayMeetTaint =
      question_.isObservational && (operation.uses.any() || operation.destination != kNone);
  const bool isNoticed = accesses(operation.opcode) || operation.opcode == Opcode::Fence ||
                         mayMeetTaint || !step.completes();
  if (isNoticed || operation.opcode == Opcode::Choose) {
    hop.label = labels_.append(hop.label, {&step, 1});
  }
  hop.isSilent &= !isNoticed;
  hop.closesLoop |= step.completes() && state.next <= step.instruction;
  hop.hasFault = step.fault != Fault::None;
  return step.completes();
}

void Moves::settle(Hop& hop, std::uint32_t thread, ThreadState& state) {
  for (std::size_t steps = 0; steps < kMostLocalSteps; steps++) {
    const Opcode opcode = source_.threads[thread].code[state.next].opcode;
    if (accesses(opcode) || opcode == Opcode::Choose || opcode == Opcode::End) break;
    if (!run(hop, thread, state, 0)) return;
  }
  hop.local = intern(thread, state);
}

bool Moves::isShared(std::uint32_t thread, const Operation& access) const {
  if (question_.model == Model::Sc && !flow_.observed[access.location]) return false;
  const Footprint& others = flow_.threads[thread].others;
  return others.writes[access.location] ||
         (mayWrite(access.opcode) && others.reads[access.location]);
}

std::uint32_t Moves::intern(std::uint32_t thread, const ThreadState& state) {
  const ThreadFlow& flow = flow_.threads[thread];
  std::ranges::fill(localRow_, 0);
  std::memcpy(localRow_.data(), &thread, sizeof(thread));
  std::memcpy(&localRow_[sizeof(thread)], &state.next, sizeof(state.next));
  for (std::size_t index = 0; index < state.registers.size(); index++) {
    if (flow.live[state.next][index]) localRow_[kPlaceBytes + index] = state.registers[index];
  }
  const std::uint32_t local = locals_.intern(localRow_.data());
  if (local < summaries_.size()) return local;

  const Operation& operation = source_.threads[thread].code[state.next];
  Local summary{thread, state.next, choicesOf(operation)};
  summary.future = flow.future[state.next];
  if (accesses(operation.opcode)) {
    summary.location = operation.location;
    if (isShared(thread, operation)) summary.touches.add(operation);
  }
  summaries_.push(summary);
  return local;
}

ThreadState Moves::stateOf(std::uint32_t local) const {
  const std::uint8_t* registers = locals_[local] + kPlaceBytes;
  const std::size_t count = source_.threads[summaries_[local].thread].registers.size();
  return {summaries_[local].instruction, {registers, registers + count}};
}

std::pair<std::uint32_t, Mask> Moves::withoutLoadedValues(std::uint32_t local) {
  const std::uint32_t thread = summaries_[local].thread;
  const ThreadFlow& flow = flow_.threads[thread];
  ThreadState state = stateOf(local);
  Mask origins = 0;
  for (std::size_t index = 0; index < state.registers.size(); index++) {
    if (flow.origins[index] == 0 || !flow.live[state.next][index]) continue;
    origins |= flow.origins[index];
    state.registers[index] = 0;
  }
  return {intern(thread, state), origins};
}

}  // namespace heddle::tpl
