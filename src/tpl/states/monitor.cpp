#include "tpl/states/monitor.hpp"

#include <algorithm>

namespace heddle::tpl {
namespace {

using Bits = std::span<std::uint8_t>;

constexpr std::size_t bytesFor(std::size_t bits) { return (bits + 7) / 8; }

bool has(Bits bits, std::uint32_t bit) { return (bits[bit / 8] >> (bit % 8) & 1) != 0; }

void put(Bits bits, std::uint32_t bit, bool value) {
  bits[bit / 8] = (bits[bit / 8] & ~(1U << (bit % 8))) | (value ? 1U : 0U) << (bit % 8);
}

void putRange(Bits bits, std::uint32_t first, std::uint32_t count, bool value) {
  for (std::uint32_t bit = first; bit < first + count; bit++) put(bits, bit, value);
}

std::uint32_t countRange(Bits bits, std::uint32_t first, std::uint32_t count) {
  std::uint32_t found = 0;
  for (std::uint32_t bit = first; bit < first + count; bit++) found += has(bits, bit);
  return found;
}

void assign(Bits to, Bits from) { std::ranges::copy(from, to.begin()); }

void unite(Bits to, Bits from) {
  for (std::size_t index = 0; index < to.size(); index++) to[index] |= from[index];
}

void intersect(Bits to, std::span<const std::uint8_t> from) {
  for (std::size_t index = 0; index < to.size(); index++) to[index] &= from[index];
}

}  // namespace

Watch Watch::whole(const Source& source, Question question) {
  Watch watch{.tracked = std::vector<ValueSet>(source.locations.size())};
  if (question.model == Model::Sc) return watch;
  watch.locations.set();
  if (question.isObservational) watch.excused.set();
  for (const Thread& thread : source.threads) {
    for (const Operation& operation : thread.code) {
      if (!comparesValue(operation.opcode)) continue;
      watch.tracked[operation.location] = ~ValueSet() >> (256 - source.modulus);
    }
  }
  return watch;
}

Monitor::Monitor(const Source& source, const Flow& flow, Question question, Watch watch)
    : source_(source),
      flow_(flow),
      alwaysSynchronises_(question.model == Model::Ra),
      watch_(std::move(watch)),
      threads_(source.threads.size()),
      locations_(source.locations.size()),
      columns_(locations_) {
  Column next{.index = 0};
  for (std::uint32_t location = 0; location < locations_; location++) {
    if (!watch_.locations[location]) continue;
    const bool isAtomic = source.locations[location].isAtomic;
    next.tokens = isAtomic ? 2 * (watch_.tracked[location].count() + 1) : threads_;
    columns_[location] = next;
    next.index++;
    next.firstToken += next.tokens;
  }
  orderBytes_ = bytesFor(next.index);
  viewBytes_ = bytesFor(next.firstToken);
  for (const Thread& thread : source.threads) {
    if (watch_.excused.any())
      taintBytes_ = std::max(taintBytes_, bytesFor(thread.registers.size()));
  }
  const std::size_t bytes = (threads_ + 2 * locations_) * orderBytes_ +
                            (3 * threads_ + locations_) * viewBytes_ + threads_ * taintBytes_;
  kept_.resize(bytes / 8 * 8 + 8);
  dangerous_.resize(threads_ * viewBytes_);
  findWhatMatters();
}

Monitor::Row Monitor::order(State state, Order kind, std::uint32_t owner) const {
  const std::size_t row = kind == kOfThread ? owner : threads_ + 2 * owner + kind - kOfAccesses;
  return state.subspan(row * orderBytes_, orderBytes_);
}

Monitor::Row Monitor::view(State state, View kind, std::uint32_t owner) const {
  const std::size_t first = (threads_ + 2 * locations_) * orderBytes_;
  return state.subspan(first + (kind * threads_ + owner) * viewBytes_, viewBytes_);
}

Monitor::Row Monitor::taints(State state, std::uint32_t thread) const {
  return state.last((thread + 1) * taintBytes_).first(taintBytes_);
}

std::uint32_t Monitor::readToken(std::uint32_t location, std::size_t value) const {
  const Column& column = columns_[location];
  const ValueSet& tracked = watch_.tracked[location];
  return column.firstToken + (tracked[value] ? (tracked >> value).count() : 0);
}

void Monitor::findWhatMatters() {
  const auto keep = [](Row row) { std::ranges::fill(row, 0xff); };
  for (std::uint32_t thread = 0; thread < threads_; thread++) {
    const std::vector<Instruction>& code = source_.threads[thread].code;
    const bool acquiresLate =
        !alwaysSynchronises_ && std::ranges::any_of(code, [](const auto& one) {
          return one.opcode == Opcode::Fence && one.acquires;
        });
    keep(order(kept_, kOfThread, thread));
    keep(view(kept_, kCurrent, thread));
    keep(taints(kept_, thread));
    if (acquiresLate) keep(view(kept_, kAcquired, thread));
    for (const Operation& operation : code) {
      if (!accesses(operation.opcode) || isPlain(operation.opcode)) continue;
      if (mayWrite(operation.opcode)) {
        keep(order(kept_, kOfAccesses, operation.location));
        if (!operation.releases && !alwaysSynchronises_) keep(view(kept_, kReleased, thread));
      }
      if (flow_.threads[thread].own.reads[operation.location]) {
        keep(order(kept_, kOfNewestWrite, operation.location));
      }
      if (reads(operation.opcode) && (operation.acquires || alwaysSynchronises_ || acquiresLate)) {
        keep(view(kept_, kPublished, operation.location));
      }
    }

    const Row dangerous = Row(dangerous_).subspan(thread * viewBytes_, viewBytes_);
    const ThreadFlow& flow = flow_.threads[thread];
    for (std::uint32_t location = 0; location < locations_; location++) {
      const Column& column = columns_[location];
      if (column.index == kNone) continue;
      if (source_.locations[location].isAtomic) {
        putRange(dangerous, column.firstToken, column.values(),
                 flow.own.reads[location] && flow.others.writes[location]);
        putRange(dangerous, column.firstToken + column.values(), column.values(),
                 flow.own.writes[location] && flow.others.stores[location]);
      } else if (flow.own.writes[location]) {
        putRange(dangerous, column.firstToken, column.tokens, true);
      } else {
        put(dangerous, column.firstToken + thread, flow.own.reads[location]);
      }
    }
  }
}

// A token that no thread could fault on is dropped from every view. That is safe because a thread
// can regain the token only through `age`, which restores it in every view that could matter. A
// location that is left with no tokens needs no order either.
void Monitor::forget(State state) const {
  intersect(state, kept_);
  std::vector<std::uint8_t> live(viewBytes_);
  for (std::uint32_t thread = 0; thread < threads_; thread++) {
    const Row current = view(state, kCurrent, thread);
    for (std::size_t index = 0; index < viewBytes_; index++) {
      live[index] |= current[index] & dangerous_[thread * viewBytes_ + index];
    }
  }
  for (std::uint32_t row = 0; row < 3 * threads_ + locations_; row++) {
    intersect(view(state, kCurrent, row), live);
  }
  std::vector<std::uint8_t> liveColumns(orderBytes_);
  for (const Column& column : columns_) {
    if (countRange(live, column.firstToken, column.tokens) != 0)
      put(liveColumns, column.index, true);
  }
  for (std::uint32_t row = 0; row < threads_ + 2 * locations_; row++) {
    intersect(order(state, kOfThread, row), liveColumns);
  }
}

bool Monitor::tracksValuesOf(const Step& step) const {
  const std::uint32_t location = step.instructionIn(source_).location;
  return watch_.locations[location] && watch_.tracked[location].any();
}

RegisterSet Monitor::taintedOf(State state, std::uint32_t thread) const {
  const Row row = taints(state, thread);
  RegisterSet tainted;
  for (std::uint32_t index = 0; index < 8 * row.size(); index++) tainted[index] = has(row, index);
  return tainted;
}

Fault Monitor::apply(State state, const Step& step) const {
  const Operation& operation = step.instructionIn(source_);
  const std::uint32_t thread = step.thread;
  RegisterSet tainted = taintedOf(state, thread);
  if ((tainted & operation.uses).any()) return Fault::TaintedUse;
  if (step.fault != Fault::None) return step.fault;

  bool isExcused = false;
  if (isPlain(operation.opcode)) {
    if (races(state, thread, operation)) return Fault::Race;
  } else if (accesses(operation.opcode)) {
    if (const Fault fault = access(state, step, isExcused); fault != Fault::None) return fault;
  } else if (operation.opcode == Opcode::Fence && !alwaysSynchronises_) {
    const Row current = view(state, kCurrent, thread);
    if (operation.acquires) assign(current, view(state, kAcquired, thread));
    if (operation.releases) assign(view(state, kReleased, thread), current);
  }

  if (taintBytes_ == 0) return Fault::None;
  if (operation.destination != kNone) tainted[operation.destination] = isExcused;
  RegisterSet used;
  for (const std::uint32_t target : operation.targets) used |= flow_.threads[thread].used[target];
  for (std::uint32_t index = 0; index < 8 * taintBytes_; index++) {
    put(taints(state, thread), index, tainted[index] && used[index]);
  }
  return Fault::None;
}

Fault Monitor::access(State state, const Step& step, bool& isExcused) const {
  const Operation& operation = step.instructionIn(source_);
  if (mayBeStale(state, step)) {
    isExcused = operation.opcode == Opcode::Load && watch_.excused[operation.location];
    if (!isExcused) return Fault::StaleAccess;
  }
  if (step.isBlocked) return Fault::None;
  updateOrder(state, step, operation.location);
  if (!isExcused) updateViews(state, step, operation);
  return Fault::None;
}

// Whether the access may take a stale write, though every interleaving has the newest before it.
bool Monitor::mayBeStale(State state, const Step& step) const {
  const Operation& operation = step.instructionIn(source_);
  const Column& column = columns_[operation.location];
  if (column.index == kNone || !has(order(state, kOfThread, step.thread), column.index))
    return false;
  const Row current = view(state, kCurrent, step.thread);
  const std::uint32_t readable = countRange(current, column.firstToken, column.values());
  if (operation.opcode == Opcode::Load) return readable != 0;
  if (!comparesValue(operation.opcode)) {
    return countRange(current, column.firstToken + column.values(), column.values()) != 0;
  }
  if (operation.opcode == Opcode::Cas && step.expected.none()) return readable != 0;
  for (std::size_t value = 0; value < step.expected.size(); value++) {
    if (!step.expected[value]) continue;
    const std::uint32_t token = readToken(operation.location, value);
    if (has(current, isCas(operation.opcode) ? token + column.values() : token)) return true;
    // A CAS also fails on any other value.
    const bool readsExpected = watch_.tracked[operation.location][value] && has(current, token);
    if (operation.opcode == Opcode::Cas && readable > (readsExpected ? 1 : 0)) return true;
  }
  return false;
}

void Monitor::updateOrder(State state, const Step& step, std::uint32_t location) const {
  const Row ofThread = order(state, kOfThread, step.thread);
  const Row ofAccesses = order(state, kOfAccesses, location);
  const Row ofNewestWrite = order(state, kOfNewestWrite, location);
  if (!step.writes) {
    unite(ofAccesses, ofThread);
    unite(ofThread, ofNewestWrite);
    return;
  }
  unite(ofThread, ofAccesses);
  if (const std::uint32_t index = columns_[location].index; index != kNone) {
    for (std::uint32_t row = 0; row < threads_ + 2 * locations_; row++) {
      put(order(state, kOfThread, row), index, row == step.thread);
    }
  }
  assign(ofAccesses, ofThread);
  assign(ofNewestWrite, ofThread);
}

void Monitor::updateViews(State state, const Step& step, const Operation& operation) const {
  const Column& column = columns_[operation.location];
  const Row current = view(state, kCurrent, step.thread);
  const Row acquired = view(state, kAcquired, step.thread);
  const Row published = view(state, kPublished, operation.location);
  putRange(current, column.firstToken, column.tokens, false);
  putRange(acquired, column.firstToken, column.tokens, false);
  if (reads(operation.opcode)) {
    intersect(acquired, published);
    if (operation.acquires || alwaysSynchronises_) intersect(current, published);
  }
  if (!step.writes) return;

  if (column.index != kNone) {
    const std::uint32_t token = readToken(operation.location, step.old);
    age(state, step.thread, token);
    // No write can come between an update and its source.
    if (!reads(operation.opcode)) age(state, step.thread, token + column.values());
  }
  const Row known =
      operation.releases || alwaysSynchronises_ ? current : view(state, kReleased, step.thread);
  if (reads(operation.opcode)) {
    intersect(published, known);
  } else {
    assign(published, known);
  }
  putRange(published, column.firstToken, column.tokens, false);
}

bool Monitor::races(State state, std::uint32_t thread, const Operation& operation) const {
  const Column& column = columns_[operation.location];
  if (column.index == kNone) return false;
  const bool isStore = operation.opcode == Opcode::PlainStore;
  const std::uint32_t first = column.firstToken + (isStore ? 0 : thread);
  const std::uint32_t count = isStore ? column.tokens : 1;
  if (countRange(view(state, kCurrent, thread), first, count) != 0) return true;
  for (std::uint32_t token = first; token < first + count; token++) age(state, thread, token);
  return false;
}

// The thread has just done what the token stands for, and no other view includes that yet.
void Monitor::age(State state, std::uint32_t thread, std::uint32_t token) const {
  for (std::uint32_t row = 0; row < 3 * threads_ + locations_; row++) {
    put(view(state, kCurrent, row), token, true);
  }
  put(view(state, kCurrent, thread), token, false);
  put(view(state, kAcquired, thread), token, false);
}

}  // namespace heddle::tpl
