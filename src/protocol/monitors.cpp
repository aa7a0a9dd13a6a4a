#include "protocol/monitors.hpp"

#include <fmt/core.h>

#include <bit>

namespace heddle::protocol {
namespace {

using messages::kNoEvent;

constexpr std::uint32_t kNoPrefix = 0xffff'ffff;
constexpr std::uint32_t kMostPrefixes = 1 << 18;

}  // namespace

Monitors::Monitors(Machine& machine) : machine_(machine), sends_(machine.processes()) { forget(); }

void Monitors::forget() {
  watchers_.clear();
  for (const auto& monitor : machine_.blueprint().monitors) {
    watchers_.push_back({monitor.get(), monitor->start()});
    watchers_.back().watches.resize(machine_.processes());
  }
}

std::size_t Monitors::memory() const {
  std::size_t size = 0;
  for (const Watcher& watcher : watchers_) size += 2 * watcher.steps.size();
  return size;
}

std::optional<Problem> Monitors::check(const messages::Graph& graph, bool isFull) {
  for (Watcher& watcher : watchers_) {
    const std::string& property = watcher.monitor->property;
    Problem problem;
    try {
      current_ = {0, kNoPrefix, kNoEvent};
      gather(graph, watcher);
      if (walk(graph, watcher, isFull)) continue;
      problem = {FailureKind::monitor, fmt::format("`{}` does not hold{}", property,
                                                   current_.last == kNoEvent ? " at the end" : "")};
    } catch (...) {
      problem = describeException(fmt::format("the monitor of `{}`", property));
    }
    problem.position = positionOf(watcher.monitor->site);
    locate(problem, graph);
    return problem;
  }
  return std::nullopt;
}

void Monitors::locate(Problem& problem, const messages::Graph& graph) const {
  problem.isOfMonitor = true;
  problem.isAtEnd = current_.last == kNoEvent;
  if (!problem.isAtEnd) {
    problem.process = graph[current_.last].process;
    problem.order.push_back(indexOf(current_.last));
  }
  for (std::uint32_t prefix = current_.shorter; prefix != kNoPrefix && prefix != 0;
       prefix = prefixes_[prefix].shorter) {
    problem.order.push_back(indexOf(prefixes_[prefix].last));
  }
  std::ranges::reverse(problem.order);
}

// Each message is asked about only once a graph holds it.
bool Monitors::watches(Watcher& watcher, const messages::Event& send) const {
  std::vector<bool>& known = watcher.watches[send.to];
  const std::size_t isAsked = 2 * std::size_t{send.value};
  if (known.size() <= isAsked) known.resize(isAsked + 2);
  if (!known[isAsked]) {
    known[isAsked + 1] = watcher.automaton->watches(machine_.messageOf(send));
    known[isAsked] = true;
  }
  return known[isAsked + 1];
}

void Monitors::gather(const messages::Graph& graph, Watcher& watcher) {
  width_ = graph.width();
  for (ProcessId process = 0; process < graph.processes(); process++) {
    sends_[process].clear();
    for (const Stamp stamp : graph.eventsOf(process)) {
      const messages::Event& event = graph[stamp];
      if (event.kind == messages::Kind::Send && !event.isCopy && watches(watcher, event)) {
        sends_[process].push(stamp);
      }
    }
  }
  const bool hasMailbox = std::ranges::any_of(graph.events(), [](const messages::Event& event) {
    return event.delivery == messages::Delivery::Mailbox;
  });
  needs_.reset(graph.size(), width_);
  for (const Stack<Stamp>& sends : sends_) {
    for (const Stamp send : sends) {
      const ConstView before =
          hasMailbox ? machine_.delivery().precedence(graph, send, {}) : graph.causalPrefixOf(send);
      const auto isBefore = [&](Stamp other) { return messages::holds(before, graph[other]); };
      for (ProcessId process = 0; process < graph.processes(); process++) {
        needs_[indexOf(send)][process] =
            std::ranges::partition_point(sends_[process], isBefore) - sends_[process].begin();
      }
      needs_[indexOf(send)][graph[send].process]--;
    }
  }
}

std::optional<std::uint32_t> Monitors::step(Watcher& watcher, std::uint32_t state,
                                            const messages::Event& send) {
  const std::array key = {state, send.value, std::uint32_t{send.process} << 16 | send.to};
  if (const auto known = watcher.steps.find(key); known != watcher.steps.end()) {
    return known->second;
  }
  const std::vector<ProcessTable::Entry>& entries = machine_.processTable().entries;
  const std::optional<std::uint32_t> next = watcher.automaton->step(
      state, entries[send.process].address, entries[send.to].address, machine_.messageOf(send));
  return watcher.steps[key] = next;
}

// Returns false at a violation, which `current_` then describes.
bool Monitors::walk(const messages::Graph& graph, Watcher& watcher, bool isFull) {
  prefixes_.clear();
  prefixes_.push({0, kNoPrefix, kNoEvent});
  cuts_.resize(width_);
  views::clear(cuts_.begin(), width_);
  for (std::uint32_t first = 0;;) {
    const std::uint32_t end = prefixes_.size();
    const std::size_t most = std::min<std::size_t>(std::size_t{end - first} * graph.processes(),
                                                   kMostPrefixes + graph.processes());
    slots_.assign(std::bit_ceil(2 * most + 1), kNoPrefix);
    for (std::uint32_t prefix = first; prefix < end; prefix++) {
      if (!extend(graph, watcher, prefix)) return false;
      if (prefixes_.size() - end <= kMostPrefixes && cuts_.size() <= 128 * kMostPrefixes) continue;
      machine_.processTable().trouble = {
          .kind = FailureKind::limit,
          .message = fmt::format("one execution has too many orders for the monitor of `{}`",
                                 watcher.monitor->property),
          .position = positionOf(watcher.monitor->site)};
      return true;
    }
    if (prefixes_.size() == end) {
      for (std::uint32_t prefix = first; isFull && prefix < end; prefix++) {
        current_ = {0, prefix, kNoEvent};
        if (!watcher.automaton->mayEnd(prefixes_[prefix].state)) return false;
      }
      return true;
    }
    first = end;
  }
}

bool Monitors::extend(const messages::Graph& graph, Watcher& watcher, std::uint32_t prefix) {
  for (ProcessId process = 0; process < graph.processes(); process++) {
    const ConstView cut = &cuts_[std::size_t{prefix} * width_];
    if (cut[process] == sends_[process].size()) continue;
    const Stamp send = sends_[process][cut[process]];
    if (!views::within(needs_[indexOf(send)], cut, width_)) continue;
    current_ = {0, prefix, send};
    const std::optional<std::uint32_t> state = step(watcher, prefixes_[prefix].state, graph[send]);
    if (!state) return false;
    add({*state, prefix, send}, process);
  }
  return true;
}

void Monitors::add(Prefix prefix, ProcessId sender) {
  const std::uint32_t row = cuts_.size();
  cuts_.resize(row + width_);
  Step* const cut = &cuts_[row];
  views::copy(cut, &cuts_[std::size_t{prefix.shorter} * width_], width_);
  cut[sender]++;

  std::uint64_t hash = prefix.state;
  for (std::uint32_t lane = 0; lane < width_; lane++) {
    hash = (std::rotl(hash, 23) + cut[lane] + 1) * 0x9e37'79b9'7f4a'7c15;
  }
  for (hash >>= 32;; hash++) {
    std::uint32_t& slot = slots_[hash & (slots_.size() - 1)];
    if (slot == kNoPrefix) {
      slot = prefixes_.size();
      return prefixes_.push(prefix);
    }
    if (prefixes_[slot].state == prefix.state &&
        std::equal(cut, cut + width_, &cuts_[std::size_t{slot} * width_])) {
      return cuts_.resize(row);
    }
  }
}

}  // namespace heddle::protocol
