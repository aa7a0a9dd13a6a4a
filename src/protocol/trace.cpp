// TraceObserver, which writes a search's steps in version 1 of must-mc's trace format. That format
// has no faults and no non-termination, so a fault appears as a `nondet` and non-termination as an
// error.
#include <fmt/core.h>

#include <cstring>
#include <fstream>
#include <heddle/protocol/observers.hpp>
#include <nlohmann/json.hpp>

namespace heddle::protocol {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kTraceVersion = 1;

Json idJson(const std::optional<EventId>& id) {
  return id ? Json::array({id->process, id->index}) : Json();
}

Json labelJson(const GraphEvent& event, int& receives) {
  switch (event.kind) {
    case GraphEvent::Kind::send: {
      Json label = {{"type", "send"},
                    {"model", to_string(event.delivery)},
                    {"dst", event.to},
                    {"val", event.text}};
      if (event.lost) label["lost"] = true;
      if (event.duplicate) label["duplicate"] = true;
      return label;
    }
    case GraphEvent::Kind::recv:
      return {{"type", "recv"},
              {"pred", fmt::format("recv#{}", receives++)},
              {"blocking", event.blocking}};
    case GraphEvent::Kind::nondet:
      return {{"type", "nondet"}, {"set", event.set}};
    case GraphEvent::Kind::fault:
      return {{"type", "nondet"}, {"set", event.set}, {"fault", true}};
    case GraphEvent::Kind::error:
      break;
  }
  return {{"type", "error"}, {"msg", event.text}};
}

Json graphJson(const ExecutionGraph& graph) {
  Json threads = Json::array();
  for (const std::vector<GraphEvent>& events : graph.processes) {
    Json thread = Json::array();
    int receives = 0;
    for (const GraphEvent& event : events) {
      Json json = {{"label", labelJson(event, receives)}, {"stamp", event.stamp}};
      if (event.kind == GraphEvent::Kind::recv) json["rf"] = idJson(event.source);
      if (!event.set.empty()) json["chosen"] = event.chosen ? Json(event.text) : Json();
      thread.push_back(std::move(json));
    }
    threads.push_back(std::move(thread));
  }
  return {{"threads", std::move(threads)}};
}

ExecutionKind outcomeOf(const SearchStep& step) {
  return std::min(step.outcome, ExecutionKind::error);
}

Json stepJson(const SearchStep& step) {
  Json json = {{"kind", to_string(step.kind)}};
  switch (step.kind) {
    case SearchStep::Kind::event_added:
      json["e"] = idJson(step.event);
      break;
    case SearchStep::Kind::rf_choice:
    case SearchStep::Kind::backward_revisit:
    case SearchStep::Kind::revisit_rejected:
      json["r"] = idJson(step.event);
      json[step.kind == SearchStep::Kind::rf_choice ? "src" : "s"] = idJson(step.send);
      for (const EventId id : step.deleted) json["deleted"].push_back(idJson(id));
      break;
    case SearchStep::Kind::inconsistent:
      break;
    case SearchStep::Kind::thread_blocked:
      json["tid"] = step.event.process;
      break;
    case SearchStep::Kind::execution:
      json["exec"] = to_string(outcomeOf(step));
      break;
  }
  json["graph"] = graphJson(step.graph);
  return json;
}

Json summaryJson(const std::vector<SearchStep>& steps) {
  // By kind, and then by outcome.
  constexpr std::array kNames = {"events_added",
                                 "rf_choices",
                                 "inconsistent",
                                 "backward_revisits",
                                 "revisits_rejected",
                                 "threads_blocked",
                                 "full",
                                 "blocked",
                                 "errors"};
  std::array<std::uint64_t, kNames.size()> counts{};
  for (const SearchStep& step : steps) {
    counts[static_cast<std::size_t>(step.kind) + static_cast<std::size_t>(outcomeOf(step))]++;
  }
  Json json;
  for (std::size_t index = 0; index < kNames.size(); index++) json[kNames[index]] = counts[index];
  return json;
}

// ASCII alone. Invalid UTF-8 becomes U+FFFD.
std::string textOf(const Json& json) {
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace

// A step at a time, since the tree of a whole trace is many times the size of its text.
std::string TraceObserver::json() const {
  const Json meta = {{"program", program_},
                     {"num_threads", steps().empty() ? 0 : steps().front().graph.processes.size()},
                     {"generator", "heddle " HEDDLE_VERSION}};
  std::string text =
      fmt::format(R"({{"version":{},"meta":{},"steps":[)", kTraceVersion, textOf(meta));
  const char* separator = "\n";
  for (const SearchStep& step : steps())
    text += std::exchange(separator, ",\n") + textOf(stepJson(step));
  return text + fmt::format("\n],\"summary\":{}}}\n", textOf(summaryJson(steps())));
}

void TraceObserver::save(const std::string& path) const {
  const std::string text = json();
  std::ofstream file(path);
  if (file << text << std::flush) return;
  const char* cause = std::strerror(errno);
  throw std::runtime_error(fmt::format("cannot write `{}`: {}", path, cause));
}

}  // namespace heddle::protocol
