// Each event is three numbers, in stamp order. The processes supply the rest.
//
//   process
//   flags     twice its kind, plus 1 if it is expanded
//   outcome   a choice or a fault; of a receive, 1 + the stamp of its source, or 0 for a timeout
#include "protocol/encoding.hpp"

#include "base/bytes.hpp"

namespace heddle::messages {

std::string encodeEvents(const Graph& graph) {
  ByteWriter writer;
  for (const Event& event : graph.events()) {
    writer.put(event.process);
    writer.put(2 * static_cast<unsigned>(event.kind) + (event.expanded ? 1 : 0));
    writer.put(event.outcome() + (event.kind == Kind::Receive ? 1 : 0));
  }
  return writer.take();
}

}  // namespace heddle::messages

namespace heddle::protocol {
namespace {

using messages::kNoEvent;

struct Entry {
  std::uint32_t process = 0;
  std::uint32_t flags = 0;
  std::uint32_t outcome = 0;

  [[nodiscard]] bool is(messages::Kind kind) const {
    return flags / 2 == static_cast<unsigned>(kind);
  }
  [[nodiscard]] bool reads() const { return is(messages::Kind::Receive) && outcome != 0; }
};

std::optional<std::vector<Entry>> readEntries(std::string_view bytes, std::uint32_t processes) try {
  std::vector<Entry> entries;
  for (ByteReader reader(bytes); !reader.isAtEnd();) entries.push_back(reader.next<Entry>());
  const auto isSound = [&](const Entry& entry) {
    return entry.process < processes && (!entry.reads() || entry.outcome <= entries.size());
  };
  return std::ranges::all_of(entries, isSound) ? std::optional(std::move(entries)) : std::nullopt;
} catch (const MalformedBytes&) {
  return std::nullopt;
}

bool append(const Entry& entry, std::uint32_t outcome, Machine& machine, messages::Graph& graph) {
  messages::Event event;
  if (!machine.findNext(graph, entry.process, event) || !entry.is(event.kind) ||
      std::ranges::count(machine.outcomesOf(graph, event), outcome) == 0) {
    return false;
  }
  event.setOutcome(outcome);
  event.expanded = entry.flags % 2 != 0;
  graph.append(event);
  return true;
}

}  // namespace

// The processes must run in causal order, so a revisited receive waits for a later pass.
bool decodeEvents(std::string_view bytes, Machine& machine, messages::Graph& graph) {
  if (bytes.empty()) return true;
  const std::optional<std::vector<Entry>> entries = readEntries(bytes, graph.processes());
  if (!entries) return false;
  messages::Graph causal(graph.processes());
  std::vector<Stamp> places(entries->size(), kNoEvent);
  while (causal.size() < entries->size()) {
    const std::uint32_t before = causal.size();
    std::vector<bool> waits(graph.processes());
    for (std::size_t index = 0; index < entries->size(); index++) {
      const Entry& entry = (*entries)[index];
      if (places[index] != kNoEvent || waits[entry.process]) continue;
      std::uint32_t outcome = entry.outcome;
      if (entry.is(messages::Kind::Receive)) {
        outcome = indexOf(entry.reads() ? places[entry.outcome - 1] : kNoEvent);
        waits[entry.process] = entry.reads() && outcome == indexOf(kNoEvent);
        if (waits[entry.process]) continue;
      }
      if (!append(entry, outcome, machine, causal)) return false;
      places[index] = causal.newest();
    }
    if (causal.size() == before) return false;
  }
  graph.assign(causal, places);
  return true;
}

}  // namespace heddle::protocol
