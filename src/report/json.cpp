// A result as JSON. docs/result.schema.json describes it.
#include <charconv>
#include <nlohmann/json.hpp>

#include "report/fix_text.hpp"
#include "report/json_names.hpp"
#include "report/picture.hpp"
#include "report/print.hpp"

namespace heddle::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchemaVersion = 1;

template <typename Item, typename Convert>
Json listOf(const std::vector<Item>& items, Convert convert) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(convert(item));
  return list;
}

Json positionJson(const SourcePosition& position) {
  if (!position.isKnown()) return nullptr;
  return {{"file", position.file}, {"line", position.line}, {"column", position.column}};
}

Json traceLineJson(std::uint32_t line) { return line == 0 ? Json() : Json(line); }

Json labelJson(const Label& label) {
  return {{"position", positionJson(label.position)},
          {"text", label.text},
          {"story_line", traceLineJson(label.traceLine)}};
}

Json frameJson(const Frame& frame) {
  return {{"function", frame.function},
          {"position", positionJson(frame.position)},
          {"library", frame.library}};
}

Json stackJson(const StackTrace& stack) {
  return {{"role", stack.role},
          {"thread", stack.thread},
          {"frames", listOf(stack.frames, frameJson)},
          {"started", positionJson(stack.started)}};
}

Json traceThreadJson(const Trace::Thread& thread) {
  return {{"id", thread.id}, {"function", thread.function}};
}

Json traceJson(const Trace& trace) {
  const auto lineJson = [&](const Trace::Line& line) -> Json {
    return {{"number", &line - trace.lines.data() + 1},
            {"thread", line.thread},
            {"text", line.text},
            {"position", positionJson(line.position)},
            {"skipped_before", line.skippedBefore},
            {"source", traceLineJson(line.source)},
            {"synchronises", line.synchronises}};
  };
  return {{"threads", listOf(trace.threads, traceThreadJson)},
          {"lines", listOf(trace.lines, lineJson)},
          {"steps", trace.steps}};
}

// It travels between Heddle's own processes and into pages, and is no part of the schema.
Json pictureJson(const Picture& picture) {
  const auto stepJson = [](const Picture::Step& step) -> Json {
    return {{"thread", step.thread},
            {"text", step.text},
            {"position", positionJson(step.position)},
            {"number", step.traceLine},
            {"within", step.library},
            {"bookkeeping", step.isBookkeeping}};
  };
  const auto edgeJson = [](const Picture::Edge& edge) -> Json {
    return {{"kind", kEdgeKinds.at(static_cast<std::size_t>(edge.kind))},
            {"from", edge.from},
            {"to", edge.to}};
  };
  const auto nameJson = [](const Picture::Name& name) -> Json {
    return {{"name", name.name}, {"meaning", name.meaning}};
  };
  return {{"threads", listOf(picture.threads, traceThreadJson)},
          {"steps", listOf(picture.steps, stepJson)},
          {"edges", listOf(picture.edges, edgeJson)},
          {"names", listOf(picture.names, nameJson)},
          {"omitted", picture.omitted}};
}

Json editJson(const Edit& edit) {
  return {
      {"position", positionJson(edit.position)}, {"before", edit.before}, {"after", edit.after}};
}

Json chartJson(const Chart& chart) {
  const auto stepJson = [](const Chart::Step& step) -> Json {
    return {{"kind", kChartKinds.at(static_cast<std::size_t>(step.kind))},
            {"process", step.process},
            {"text", step.text},
            {"peer", step.peer ? Json(*step.peer) : Json()},
            {"cause", step.cause ? Json(*step.cause) : Json()},
            {"lost", step.isLost},
            {"position", positionJson(step.position)}};
  };
  return {{"processes", chart.processes}, {"steps", listOf(chart.steps, stepJson)}};
}

Json historyJson(const History& history) {
  const auto callJson = [](const History::Call& call) -> Json {
    return {{"thread", call.thread}, {"call", call.call}, {"result", call.result},
            {"begin", call.begin},   {"end", call.end},   {"finished", call.isFinished}};
  };
  return {{"before", history.before},
          {"calls", listOf(history.calls, callJson)},
          {"after", history.after}};
}

Json linkJson(const CycleLink& link) {
  return {{"relation", link.relation},
          {"from", traceLineJson(link.from)},
          {"to", traceLineJson(link.to)}};
}

Json fixJson(const Fix& fix) {
  const auto changeJson = [](const OrderChange& change) -> Json {
    return {{"position", positionJson(change.position)},
            {"subject", change.subject},
            {"from", nameOf(change.from)},
            {"to", nameOf(change.to)},
            {"obstacle", change.obstacle}};
  };
  return {{"status", kFixStatuses.at(static_cast<std::size_t>(fix.status))},
          {"summary", fix.summary},
          {"changes", listOf(fix.changes, changeJson)},
          {"edits", listOf(editsIn(fix), editJson)},
          {"patch", fix.patch},
          {"folder", fix.folder}};
}

Json findingJson(const Finding& finding) {
  Json json = {
      {"kind", nameOf(finding.verdict)},
      {"message", finding.message},
      {"position", finding.labels.empty() ? Json() : positionJson(finding.labels[0].position)},
      {"labels", listOf(finding.labels, labelJson)},
      {"stacks", listOf(finding.stacks, stackJson)},
      {"notes", finding.notes},
      {"story", traceJson(finding.trace)},
      {"why", finding.why},
      {"help", finding.help},
      {"edits", listOf(finding.edits, editJson)},
      {"output", finding.output}};
  if (finding.chart) json["chart"] = chartJson(*finding.chart);
  if (finding.history) json["history"] = historyJson(*finding.history);
  if (!finding.cycle.empty()) json["cycle"] = listOf(finding.cycle, linkJson);
  if (finding.fix) json["fix"] = fixJson(*finding.fix);
  return json;
}

Json assumptionJson(const Assumption& assumption) {
  Json json = {{"text", assumption.text}, {"position", positionJson(assumption.position)}};
  if (!assumption.id.empty()) json["id"] = assumption.id;
  return json;
}

// A number where it is one that fits, and otherwise text such as "&node".
Json valueJson(const std::string& text) {
  std::int64_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  return error == std::errc{} && end == last ? Json(number) : Json(text);
}

Json eventJson(const EventRecord& event) {
  Json json = {{"kind", event.kind}};
  if (!event.operation.empty()) json["operation"] = event.operation;
  if (!event.location.empty()) json["location"] = event.location;
  if (event.order) json["order"] = nameOf(*event.order);
  if (event.read) json["read"] = json["value"] = valueJson(*event.read);
  if (event.value) json["value"] = valueJson(*event.value);
  if (event.read) json["source"] = nullptr;
  if (event.source) {
    json["source"] = {{"thread", event.source->thread}, {"step", event.source->step}};
  }
  if (event.coherence) json["coherence"] = *event.coherence;
  if (event.other) json["thread"] = *event.other;
  if (event.blocked) json["blocked"] = true;
  if (event.position.isKnown()) json["position"] = positionJson(event.position);
  return json;
}

Json graphJson(const ExecutionRecord& graph) {
  const auto threadJson = [](const ThreadRecord& thread) -> Json {
    return {{"id", thread.id},
            {"function", thread.function},
            {"events", listOf(thread.events, eventJson)}};
  };
  return {{"failing", graph.failing}, {"threads", listOf(graph.threads, threadJson)}};
}

Json shardJson(const Shard& shard) {
  return {{"index", shard.index},
          {"count", shard.count},
          {"search", shard.search},
          {"partition", shard.partition},
          {"whole", shard.isWhole},
          {"finished", shard.isFinished},
          {"failed_assumption", shard.sawFailedAssumption},
          {"missed_goals", shard.missedGoals}};
}

Json estimateJson(const SizeEstimate& estimate) {
  return {{"executions", estimate.executions},
          {"blocked", estimate.blocked},
          {"seconds", estimate.seconds},
          {"exact", estimate.isExact}};
}

Json sharingJson(const Sharing& sharing) {
  return {{"leases", sharing.leases},
          {"items", sharing.items},
          {"steals", sharing.steals},
          {"deaths", sharing.deaths},
          {"bytes", sharing.bytes},
          {"coordinator_seconds", sharing.coordinatorSeconds},
          {"worker_seconds", sharing.workerSeconds}};
}

}  // namespace

std::string toJson(const Result& result, bool withGraphs, bool withPictures) {
  Json json = {{"version", kSchemaVersion},
               {"verdict", nameOf(result.verdict)},
               {"model", modelNameOf(result)},
               {"executions", result.executions},
               {"blocked", result.blocked},
               {"assumptions", listOf(result.assumptions, assumptionJson)},
               {"findings", listOf(result.findings, findingJson)},
               {"seconds", {{"build", result.buildSeconds}, {"explore", result.exploreSeconds}}}};
  if (result.floorSeconds) json["seconds"]["floor"] = *result.floorSeconds;
  if (result.litmus) {
    json["states"] = result.litmus->states;
    json["observation"] = result.litmus->observation;
  }
  if (result.stateSearch) {
    json["state_search"] = {{"states", result.stateSearch->states},
                            {"observational", result.stateSearch->isObservational}};
  }
  if (result.isTolerated) json["tolerated"] = true;
  if (!result.output.empty()) json["output"] = result.output;
  if (!result.checkpoint.empty()) {
    json["checkpoint"] = result.checkpoint;
    json["replayed"] = result.isReplayed;
  }
  if (!result.remarks.empty()) json["remarks"] = result.remarks;
  if (result.protocol) {
    json["protocol"] = {{"deadlocked", result.protocol->deadlocked},
                        {"errors", result.protocol->errors},
                        {"nonterminating", result.protocol->nonterminating},
                        {"exhaustive", result.protocol->isExhaustive}};
  }
  if (result.shard) json["shard"] = shardJson(*result.shard);
  if (result.estimate) json["estimate"] = estimateJson(*result.estimate);
  if (result.sharing) json["sharing"] = sharingJson(*result.sharing);
  if (result.relaxation) json["relaxation"] = fixJson(*result.relaxation);
  if (withGraphs) json["graphs"] = listOf(result.graphs, graphJson);
  for (std::size_t index = 0; withPictures && index < result.findings.size(); index++) {
    const std::shared_ptr<const Picture>& picture = result.findings[index].trace.picture;
    if (picture) json["findings"][index]["picture"] = pictureJson(*picture);
  }
  // ASCII alone, so that no control character reaches a terminal. Invalid UTF-8 becomes U+FFFD.
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace heddle::report
