#include "modes/lin/judge.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "modes/lin/adapter.hpp"
#include "modes/lin/emit.hpp"
#include "modes/lin/verdicts.hpp"
#include "report/text.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/core/tracing.hpp"

namespace heddle::runtime::lin {
namespace {

// Tells apart the ways in which a test comes to a check. It may have built another structure.
std::string fingerprintOf(const Graph& graph, std::uint32_t events) {
  std::string bytes;
  for (std::uint32_t index = 0; index < events; index++) {
    const Event& event = graph[Stamp{index}];
    const std::array<std::uint64_t, 5> parts = {event.action.site, indexOf(event.thread),
                                                indexOf(event.source), event.spurious,
                                                static_cast<std::uint64_t>(event.value)};
    bytes.append(reinterpret_cast<const char*>(parts.data()), sizeof parts);
  }
  return bytes;
}

std::string describeBounds(const Plan& plan) {
  const Client& largest = plan.clients.back();
  return fmt::format(
      "{} of up to {}, with up to {} each", report::counted(plan.clients.size(), "client"),
      report::counted(largest.threads, "thread"),
      report::counted((largest.calls.size() - largest.setUp) / largest.threads, "call"));
}

void noteWeakenings(const Plan& plan) {
  if (!plan.adapter)
    addAssumption({"client-bounds", "the structure is used only by the " + describeBounds(plan),
                   plan.caller});
  if (plan.contentsOnly) {
    noteAssumption(
        {"contents-only", "only the final contents are compared, and not the results of calls"});
  }
  if (!std::ranges::all_of(plan.operations, &std::string::empty, &Plan::Operation::failure)) {
    noteAssumption(
        {"calls-may-fail",
         "a call that is allowed to fail may do so at any time, and then has no effect"});
  }
}

}  // namespace

class Judge::State : public Program {
 public:
  explicit State(std::function<RunEnd(Execution&)> run) : run_(std::move(run)) {}

  [[nodiscard]] std::uint32_t roots() const override { return 1; }
  RunEnd run(Execution& execution) override { return run_(execution); }

  // `state` is a copy, since the reference's runs replace the original.
  RunEnd judge(const Graph& graph, const ClientRun state) {  // NOLINT(performance-*)
    const Client& client = *state.client;
    const Point end{.thread = state.owner, .stack = {}, .after = graph.latest(state.owner)};
    const auto calls = std::span(state.calls).first(client.calls.size());
    if (!state.hasEnded || !std::ranges::all_of(calls, &ClientRun::Call::hasReturned)) {
      runOutcome().fault = {.verdict = Verdict::Error,
                            .message =
                                "an operation of the structure ends its thread or the "
                                "program, in place of returning"};
      return RunEnd::Halt;
    }
    state.observe(seen_);
    turnTo(graph, state);
    const Inquiry inquiry{*plan_, *style_, *reference_};
    spans_.clear();
    for (const ClientRun::Call& call : calls.subspan(client.setUp)) spans_.push_back(call.span);

    Known& known = lookUp(inquiry);
    if (plan_->contentsOnly && known.isExplained) return RunEnd::Complete;
    const auto orders = known.linearisations.findUnexplained(graph, spans_, extraOrders_);
    if (!orders) return RunEnd::Complete;
    accusation = accuse(inquiry, seen_, spans_, *orders);
    runOutcome().fault = {
        .verdict = accusation.verdict, .message = accusation.message, .point = end};
    runOutcome().fault->point.stack = plan_->caller;
    return RunEnd::Halt;
  }

  Accusation accusation;

 private:
  struct Known {
    analyses::Linearisations linearisations;
    bool isExplained;
  };

  // The search finishes one client before the next, so it pays to keep only the latest.
  void turnTo(const Graph& graph, const ClientRun& state) {
    const std::uint32_t before = indexOf(graph.eventsOf(state.owner)[state.choice]);
    std::string fingerprint = fingerprintOf(graph, before);
    if (plan_ != state.plan || fingerprint != fingerprint_ || !style_) {
      reference_.reset();
      style_.reset();
      plan_ = state.plan;
      fingerprint_ = std::move(fingerprint);
      approach_ = {.place = std::pair(state.owner, state.choice)};
      if (before > 0) {
        Graph earlier = graph;
        while (earlier.size() > before) earlier.removeLast();
        approach_.events.events = encodeEvents(earlier);
      }
      noteWeakenings(*plan_);
      style_ = findConventions(*plan_, *this, approach_);
    }
    if (reference_ && &reference_->client() == state.client) return;
    reference_.emplace(*this, approach_, *state.client);
    known_.clear();
  }

  Known& lookUp(const Inquiry& inquiry) {
    key_ = seen_.contents;
    for (const std::string& result : seen_.results) {
      key_.append(result).append(1, '\0').append(1, static_cast<char>(result.size()));
    }
    if (const auto found = known_.find(key_); found != known_.end()) return found->second;
    std::vector<Sequence> sequences =
        inquiry.explain(inquiry.effectiveCalls(seen_), &seen_).sequences;
    for (Sequence& sequence : sequences) sequence = withoutSetUp(reference_->client(), sequence);
    return known_.emplace(key_, Known{analyses::Linearisations(sequences), !sequences.empty()})
        .first->second;
  }

  std::function<RunEnd(Execution&)> run_;
  analyses::ExtraOrders extraOrders_{machine.settings.search.model};
  const Plan* plan_ = nullptr;
  std::string fingerprint_;
  Reference::Approach approach_;
  std::optional<Conventions> style_;
  std::optional<Reference> reference_;
  std::unordered_map<std::string, Known> known_;  // by what the client saw
  Observation seen_;
  std::string key_;
  std::vector<analyses::CallSpan> spans_;
};

Judge::Judge(std::function<RunEnd(Execution&)> run)
    : state_(std::make_unique<State>(std::move(run))) {}

Judge::~Judge() = default;

RunEnd Judge::judge(const Graph& graph) {
  const ClientRun* state = clientRun();
  if (state == nullptr) return RunEnd::Complete;
  try {
    return state_->judge(graph, *state);
  } catch (const Interruption& interruption) {
    return interruption.end;
  }
}

void Judge::describe(const Fault& fault) const {
  trace().client.reset();
  const ClientRun* state = clientRun();
  if (state == nullptr || !isBug(fault.verdict)) return;
  trace().client = describeClient(
      *state, fault.verdict == Verdict::NotLinearizable ? &state_->accusation : nullptr);
  const bool hangs = fault.verdict == Verdict::Deadlock || fault.verdict == Verdict::Livelock;
  if (hangs && state->client->threads == 1) {
    trace().client->help =
        "this client has one thread, so no call may wait for another: let a call that finds the "
        "structure empty or full say so and return";
  }
}

void Judge::conclude(Reporter& reporter) {
  const Plan* plan = planOfAdapter();
  if (plan == nullptr) return;
  const ClientSettings& settings = machine.settings.clients;
  std::vector<std::string>& remarks = reporter.result().remarks;
  if (reporter.result().findings.empty()) {
    remarks.push_back(fmt::format(
        "the bounds: {}, on a structure that starts with {}", describeBounds(*plan),
        settings.prefill == 0 ? "nothing" : "up to " + report::counted(settings.prefill, "id")));
    if (!settings.allIds && (!plan->spec || plan->mostShuffledIds != 0)) {
      remarks.push_back(fmt::format(
          "{}ids come in rising order; for a structure that compares them, pass --all-ids",
          plan->mostShuffledIds == 0 ? "" : fmt::format("beyond {}, ", plan->mostShuffledIds)));
    }
  }
  if (settings.rounds != 0) {
    reporter.addCut(
        fmt::format("executions that need more than {} of scheduling were left out (-r)",
                    report::counted(settings.rounds, "round")),
        {});
  }
  if (!settings.emitFolder.empty()) remarks.push_back(emitClients(*plan, *state_));
}

}  // namespace heddle::runtime::lin
