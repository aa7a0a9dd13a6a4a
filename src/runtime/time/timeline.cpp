#include "runtime/time/timeline.hpp"

#include <algorithm>

#include "runtime/core/call_stacks.hpp"
#include "runtime/core/state.hpp"
#include "runtime/reductions/symmetry.hpp"

namespace heddle::runtime::time {
namespace {

struct Chain {
  RunList<EntryId> entries;
  RunList<EntryId> followed;  // by thread
  std::uint32_t variables = 0;
};

// Start-up is not run again for a report.
constexpr std::size_t kStacksInStartUp = 256;

const RunState<RunList<Entry>> entries;
const PerThread<Chain> chains;
const CheckState<std::vector<CallStack>> stacks;

void setHash(Entry& entry) {
  const auto hashAt = [](EntryId id) { return id != 0 ? entryAt(id).hash : 0; };
  entry.hash =
      mixWide(mixWide(hashAt(entry.previous), Wide{hashAt(entry.source)} << 63 | entry.length),
              Wide{nodeOf(entry.term).hash} << 8 | static_cast<std::uint8_t>(entry.kind));
}

void push(Entry entry) {
  entry.previous = latestEntry(machine.id);
  entry.thread = machine.id;
  entry.mark = currentMark();
  setHash(entry);
  entries->push(entry);
  chains->entries.push(static_cast<EntryId>(entries->size()));
  // No loop may take back the event before an entry.
  addToLog(LogEntry::What::Unobservable);
}

}  // namespace

bool hasEntries() { return entries.isUsed(); }

const Entry& entryAt(EntryId id) { return (*entries)[id - 1]; }

std::span<const EntryId> entriesOf(ThreadId thread) {
  if (!chains.isUsedBy(thread)) return {};
  return chains.of(thread).entries;
}

EntryId latestEntry(ThreadId thread, Step steps) {
  const std::span<const EntryId> own = entriesOf(thread);
  const auto later = std::ranges::partition_point(
      own, [&](EntryId id) { return entryAt(id).mark.steps <= steps; });
  return later != own.begin() ? *std::prev(later) : 0;
}

std::vector<EntryId> latestEntries() {
  std::vector<EntryId> latest;
  for (const auto& thread : machine.threads) {
    if (machine.exists(*thread) && !entriesOf(thread->id).empty())
      latest.push_back(entriesOf(thread->id).back());
  }
  return latest;
}

EntryId present() {
  noteClockIsUsed();
  if (!machine.concurrent) return latestEntry(machine.id);
  const ConstView prefix = machine.graph().causalPrefix(machine.execution->currentOf(machine.id));
  RunList<EntryId>& followed = chains->followed;
  for (std::uint32_t index = 0; index < machine.graph().width(); index++) {
    const auto thread = static_cast<ThreadId>(index);
    if (index == followed.size()) followed.push(0);
    if (thread == machine.id || prefix[index] == 0) continue;
    const EntryId latest = latestEntry(thread, prefix[index] - 1);
    if (std::exchange(followed[index], latest) != latest)
      push({.kind = Entry::Kind::Follows, .source = latest});
  }
  return latestEntry(machine.id);
}

void append(Entry entry) {
  const EntryId last = present();
  // A loop that only sleeps needs no more room as it goes.
  if (entry.kind == Entry::Kind::Pause && last != 0 && entryAt(last).kind == entry.kind &&
      entryAt(last).mark.steps == machine.step) {
    Entry& pause = (*entries)[last - 1];
    pause.length = std::min(pause.length + entry.length, kEndOfTime + 1);
    setHash(pause);
  } else {
    push(entry);
  }
  if (!machine.tracing && (machine.concurrent || entries->size() > kStacksInStartUp)) return;
  stacks->resize(entries->size());
  (*stacks)[latestEntry(machine.id) - 1] = walkCallStack();
}

Term newVariable(Variable::Kind kind) {
  return termOf({kind, machine.self->slot, chains->variables++});
}

std::uint32_t variablesSoFar() { return chains->variables; }

CallStack stackOf(EntryId id) { return id <= stacks->size() ? (*stacks)[id - 1] : CallStack{}; }

}  // namespace heddle::runtime::time
