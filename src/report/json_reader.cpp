#include "report/json_reader.hpp"

#include <nlohmann/json.hpp>
#include <span>
#include <stdexcept>

#include "report/json_names.hpp"
#include "report/picture.hpp"

namespace heddle::report {
namespace {

using Json = nlohmann::json;

template <typename Convert>
auto listIn(const Json& list, Convert convert) {
  std::vector<decltype(convert(list))> items;
  for (const Json& item : list.get_ref<const Json::array_t&>()) items.push_back(convert(item));
  return items;
}

std::uint64_t countIn(const Json& json, const char* key) {
  if (json.at(key).is_number_unsigned()) return json.at(key);
  throw std::runtime_error("its `" + std::string(key) + "` is not a count");
}

template <typename Enum>
Enum enumIn(const Json& name, std::span<const char* const> names) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  if (found == names.end()) throw std::runtime_error("it has the unknown name " + name.dump());
  return static_cast<Enum>(found - names.begin());
}

std::optional<std::uint32_t> indexIn(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.get<std::uint32_t>());
}

Verdict verdictIn(const Json& name) {
  for (auto verdict = Verdict::Ok; verdict <= Verdict::Unsupported;
       verdict = static_cast<Verdict>(static_cast<int>(verdict) + 1)) {
    if (nameOf(verdict) == name.get<std::string>()) return verdict;
  }
  throw std::runtime_error("it has the unknown verdict " + name.dump());
}

SourcePosition positionIn(const Json& json) {
  if (json.is_null()) return {};
  return {json.at("file"), json.at("line"), json.at("column")};
}

Label labelIn(const Json& json) {
  return {positionIn(json.at("position")), json.at("text"),
          indexIn(json.at("story_line")).value_or(0)};
}

StackTrace stackIn(const Json& json) {
  const auto frameIn = [](const Json& frame) {
    return Frame{frame.at("function"), positionIn(frame.at("position")), frame.at("library")};
  };
  return {json.at("role"), json.at("thread"), listIn(json.at("frames"), frameIn),
          positionIn(json.at("started"))};
}

Trace::Thread threadIn(const Json& json) { return {json.at("id"), json.at("function")}; }

Picture pictureIn(const Json& json) {
  const auto stepIn = [](const Json& step) {
    return Picture::Step{step.at("thread"), step.at("text"),   positionIn(step.at("position")),
                         step.at("number"), step.at("within"), step.at("bookkeeping")};
  };
  const auto edgeIn = [](const Json& edge) {
    return Picture::Edge{enumIn<Picture::Edge::Kind>(edge.at("kind"), kEdgeKinds), edge.at("from"),
                         edge.at("to")};
  };
  const auto nameIn = [](const Json& name) {
    return Picture::Name{name.at("name"), name.at("meaning")};
  };
  return {listIn(json.at("threads"), threadIn), listIn(json.at("steps"), stepIn),
          listIn(json.at("edges"), edgeIn), listIn(json.at("names"), nameIn), json.at("omitted")};
}

Trace traceIn(const Json& json) {
  const auto lineIn = [](const Json& line) {
    return Trace::Line{line.at("thread"),
                       line.at("text"),
                       positionIn(line.at("position")),
                       line.at("skipped_before"),
                       indexIn(line.value("source", Json())).value_or(0),
                       line.value("synchronises", false)};
  };
  Trace trace{listIn(json.at("threads"), threadIn), listIn(json.at("lines"), lineIn),
              json.at("steps")};
  for (const Trace::Line& line : trace.lines) {
    if (std::ranges::count(trace.threads, line.thread, &Trace::Thread::id) == 0) {
      throw std::runtime_error("its story has a line of an unknown thread");
    }
  }
  return trace;
}

Chart chartIn(const Json& json) {
  const auto stepIn = [](const Json& step) {
    return Chart::Step{.kind = enumIn<Chart::Step::Kind>(step.at("kind"), kChartKinds),
                       .process = step.at("process"),
                       .text = step.at("text"),
                       .peer = indexIn(step.at("peer")),
                       .cause = indexIn(step.at("cause")),
                       .isLost = step.at("lost"),
                       .position = positionIn(step.at("position"))};
  };
  Chart chart{json.at("processes"), listIn(json.at("steps"), stepIn)};
  for (const Chart::Step& step : chart.steps) {
    if (std::max(step.process, step.peer.value_or(0)) >= chart.processes.size() ||
        step.cause.value_or(0) >= chart.steps.size()) {
      throw std::runtime_error("its chart refers to an unknown process or step");
    }
  }
  return chart;
}

History historyIn(const Json& json) {
  const auto callIn = [](const Json& call) {
    return History::Call{call.at("thread"), call.at("call"), call.at("result"),
                         call.at("begin"),  call.at("end"),  call.at("finished")};
  };
  return {json.at("before"), listIn(json.at("calls"), callIn), json.at("after")};
}

CycleLink linkIn(const Json& json) {
  return {json.at("relation"), indexIn(json.at("from")).value_or(0),
          indexIn(json.at("to")).value_or(0)};
}

Order orderIn(const Json& name) {
  for (const Order order :
       {Order::Relaxed, Order::Acquire, Order::Release, Order::AcqRel, Order::SeqCst}) {
    if (nameOf(order) == name.get<std::string>()) return order;
  }
  throw std::runtime_error("it has the unknown memory order " + name.dump());
}

Fix fixIn(const Json& json) {
  const auto changeIn = [](const Json& change) {
    return OrderChange{positionIn(change.at("position")), change.at("subject"),
                       orderIn(change.at("from")), orderIn(change.at("to")), change.at("obstacle")};
  };
  return {.status = enumIn<Fix::Status>(json.at("status"), kFixStatuses),
          .summary = json.at("summary"),
          .changes = listIn(json.at("changes"), changeIn),
          .patch = json.at("patch"),
          .folder = json.at("folder")};
}

Finding findingIn(const Json& json) {
  const auto editIn = [](const Json& edit) {
    return Edit{positionIn(edit.at("position")), edit.at("before"), edit.at("after")};
  };
  Finding finding{.verdict = verdictIn(json.at("kind")),
                  .message = json.at("message"),
                  .labels = listIn(json.at("labels"), labelIn),
                  .stacks = listIn(json.at("stacks"), stackIn),
                  .notes = json.at("notes"),
                  .trace = traceIn(json.at("story")),
                  .why = json.at("why"),
                  .help = json.at("help"),
                  .edits = listIn(json.at("edits"), editIn),
                  .output = json.at("output")};
  if (json.contains("chart")) finding.chart = chartIn(json.at("chart"));
  if (json.contains("history")) finding.history = historyIn(json.at("history"));
  if (json.contains("cycle")) finding.cycle = listIn(json.at("cycle"), linkIn);
  if (json.contains("fix")) finding.fix = fixIn(json.at("fix"));
  if (json.contains("picture")) {
    finding.trace.picture = std::make_shared<Picture>(pictureIn(json.at("picture")));
  }
  return finding;
}

Shard shardIn(const Json& json) {
  return {.index = countIn(json, "index"),
          .count = countIn(json, "count"),
          .search = json.at("search"),
          .partition = json.at("partition"),
          .isWhole = json.at("whole"),
          .isFinished = json.at("finished"),
          .sawFailedAssumption = json.at("failed_assumption"),
          .missedGoals = json.at("missed_goals")};
}

}  // namespace

Result fromJson(const std::string& text) try {
  const Json json = Json::parse(text);
  if (json.at("version") != 1) throw std::runtime_error("it has another version");
  const auto name = json.at("model").get<std::string>();
  const bool isProtocol = name == kMessagesModel;
  const std::optional<MemoryModel> model = isProtocol ? Result{}.model : parseMemoryModel(name);
  if (!model) throw std::runtime_error("it has an unknown model");
  const auto assumptionIn = [](const Json& assumption) {
    return Assumption{assumption.at("text"), positionIn(assumption.at("position")),
                      assumption.value("id", "")};
  };
  Result result{.verdict = verdictIn(json.at("verdict")),
                .model = *model,
                .executions = countIn(json, "executions"),
                .blocked = countIn(json, "blocked"),
                .findings = listIn(json.at("findings"), findingIn),
                .assumptions = listIn(json.at("assumptions"), assumptionIn),
                .buildSeconds = json.at("seconds").at("build"),
                .exploreSeconds = json.at("seconds").at("explore")};
  if (json.contains("state_search")) {
    const Json& search = json.at("state_search");
    result.stateSearch = {countIn(search, "states"), search.at("observational")};
  }
  if (isProtocol) {
    const Json& counts = json.at("protocol");
    result.protocol = {countIn(counts, "deadlocked"), countIn(counts, "errors"),
                       countIn(counts, "nonterminating"), counts.at("exhaustive")};
  }
  if (json.contains("shard")) result.shard = shardIn(json.at("shard"));
  return result;
} catch (const Json::parse_error& error) {
  throw std::runtime_error("it is not JSON, or is cut short, at byte " +
                           std::to_string(error.byte));
} catch (const Json::exception& error) {
  const std::string_view cause = error.what();
  throw std::runtime_error(std::string(cause.substr(cause.find("] ") + 2)));
}

}  // namespace heddle::report
