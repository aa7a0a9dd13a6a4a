#include "modes/lin/verdicts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/text.hpp"
#include "runtime/core/machine.hpp"

namespace heddle::runtime::lin {
namespace {

using analyses::CallOrders;
using analyses::CallSpan;

constexpr std::size_t kMostDeadEnds = 8;

std::string describeSetUp(const Plan& plan, const Client& client) {
  std::vector<std::string> calls;
  calls.reserve(client.setUp);
  for (std::size_t call = 0; call < client.setUp; call++)
    calls.push_back(plan.textOf(client.calls[call]));
  return calls.empty() ? "a new structure"
                       : fmt::format("a new structure after {}", fmt::join(calls, ", "));
}

// Whether each of its calls comes after those that returned before it.
bool respects(const Sequence& sequence, const std::vector<ClientTrace::Order>& orders) {
  return std::ranges::all_of(orders, [&](const ClientTrace::Order& order) {
    const auto begun = std::ranges::find(sequence, order.begun);
    return begun == sequence.end() || std::find(sequence.begin(), begun, order.returned) != begun;
  });
}

class Prosecutor {
 public:
  Prosecutor(const Inquiry& inquiry, std::span<const CallSpan> spans)
      : plan_(inquiry.plan), client_(inquiry.reference.client()), spans_(spans) {}

  [[nodiscard]] Accusation ofOneThread(const DeadEnd& end) const {
    if (end.differs && !plan_.hasModel) {
      return {.verdict = Verdict::Error,
              .message = fmt::format(
                  "the {} is not deterministic when run sequentially, so it cannot be its own "
                  "reference\nOn {}, one thread calls {}. In one run {}{}.\nIts results may depend "
                  "only on the calls so far: not on random numbers, the time, or a weak "
                  "compare-exchange that is not tried again.\n{}",
                  plan_.adapter ? "adapter" : "structure", describeSetUp(plan_, client_),
                  listCalls(plan_, client_, end.sequence), end.reason,
                  end.isInContents ? ", and in another it does not" : " as in another",
                  plan_.adapter ? "If a call may fail by design, pass --insert-may-fail or "
                                  "--delete-may-fail."
                                : "If a call may fail by design, say so with `may_fail`.")};
    }
    const std::string& spec = machine.settings.clients.spec;
    return {.message = plan_.hasModel ? "even with one thread, the structure differs from its model"
                       : plan_.spec   ? "even with one thread, the structure is not a " + spec
                                      : "the calls of one thread do not end",
            .why = {fmt::format("{}{}", plan_.hasModel ? "In the model, after " : "After ",
                                tell(end))}};
  }

  [[nodiscard]] Accusation ofThreads(const Explanations& explanations,
                                     const CallOrders& pairs) const {
    Accusation accusation{.message =
                              plan_.contentsOnly ? "no order of the calls leaves these contents"
                              : pairs.any()      ? "no order of the calls that respects their "
                                                   "timing explains their results"
                                                 : "no order of the calls explains their results"};
    for (std::uint32_t first = 0; first < spans_.size(); first++) {
      for (std::uint32_t second = 0; second < spans_.size(); second++) {
        if (!pairs[analyses::pairOf(first, second)]) continue;
        accusation.orders.push_back({first, second});
        accusation.why.push_back(fmt::format(
            "{} can return before {} begins, and a client that sees this may rely on it.",
            nameOf(client_.setUp + first), nameOf(client_.setUp + second)));
      }
    }
    if (!explanations.sequences.empty()) {
      accusation.why.push_back(fmt::format("The results need another order{}: {}.",
                                           explanations.sequences.size() > 1 ? ", such as" : "",
                                           list(explanations.sequences.front())));
    }
    accusation.why.push_back(
        fmt::format("Made one at a time{}, {} goes wrong:", plan_.hasModel ? " on the model" : "",
                    pairs.any() ? "each order that is left" : "each order"));
    std::size_t count = 0;
    for (const DeadEnd& end : explanations.deadEnds) {
      if (respects(withoutSetUp(client_, end.sequence), accusation.orders) &&
          count++ < kMostDeadEnds)
        accusation.why.push_back("- " + tell(end));
    }
    if (count > kMostDeadEnds) {
      accusation.why.push_back(
          fmt::format("- and so on, in {}.", report::counted(count - kMostDeadEnds, "more way")));
    }
    return accusation;
  }

 private:
  [[nodiscard]] std::string nameOf(std::size_t call) const {
    const Client::Call& own = client_.calls[call];
    const auto upTo = client_.calls.begin() + static_cast<std::ptrdiff_t>(call) + 1;
    const auto nth = std::count(client_.calls.begin(), upTo, own);
    const char* ending = nth == 1 ? "st" : nth == 2 ? "nd" : nth == 3 ? "rd" : "th";
    const bool isRepeated = std::ranges::count(client_.calls, own) > 1;
    return fmt::format("T{}'s {}{}", indexOf(spans_[call - client_.setUp].thread),
                       isRepeated ? fmt::format("{}{} ", nth, ending) : "", plan_.textOf(own));
  }

  [[nodiscard]] std::string list(const Sequence& sequence) const {
    if (client_.threads == 1) return listCalls(plan_, client_, sequence);
    std::vector<std::string> names;
    for (const std::uint8_t call : sequence) {
      if (call >= client_.setUp) names.push_back(nameOf(call));
    }
    return fmt::format("{}", fmt::join(names, ", "));
  }

  [[nodiscard]] std::string tell(const DeadEnd& end) const {
    const std::string calls = list(end.sequence);
    return fmt::format("{}: {}.", calls.empty() ? "no further call" : calls, end.reason);
  }

  const Plan& plan_;
  const Client& client_;
  std::span<const CallSpan> spans_;
};

// Whether the history would pass if its calls that found nothing had failed spuriously.
std::string suggestWeakening(const Inquiry& inquiry, const Observation& seen) {
  const Client& client = inquiry.reference.client();
  if (!inquiry.plan.adapter || inquiry.plan.contentsOnly) return "";
  for (const std::uint16_t operation : {kDelete, kInsert}) {
    const std::string failure =
        operation == kDelete ? inquiry.style.whenEmpty : inquiry.style.whenRefused;
    Sequence calls = inquiry.effectiveCalls(seen);
    const auto hasFailed = [&](std::uint8_t call) {
      return call >= client.setUp && client.calls[call].operation == operation &&
             seen.results[call] == failure;
    };
    if (std::erase_if(calls, hasFailed) != 0 && !inquiry.explain(calls, &seen).sequences.empty()) {
      return fmt::format(
          "if `{0}` may fail by design while another call is under way, pass --{0}-may-fail",
          operation == kDelete ? "delete" : "insert");
    }
  }
  return "";
}

}  // namespace

Sequence withoutSetUp(const Client& client, const Sequence& sequence) {
  Sequence others;
  for (const std::uint8_t call : sequence) {
    if (call >= client.setUp) others.push_back(static_cast<std::uint8_t>(call - client.setUp));
  }
  return others;
}

Accusation accuse(const Inquiry& inquiry, const Observation& seen, std::span<const CallSpan> spans,
                  const CallOrders& orders) {
  const Explanations explanations = inquiry.explain(inquiry.effectiveCalls(seen), &seen);
  const Prosecutor prosecutor(inquiry, spans);
  Explanations bySpec;
  if (inquiry.plan.spec && !inquiry.plan.contentsOnly) {
    const Inquiry lenient{inquiry.plan, inquiry.style, inquiry.reference, true};
    bySpec = lenient.explain(inquiry.effectiveCalls(seen), &seen);
  }
  Accusation accusation;
  if (inquiry.reference.client().threads == 1) {
    // A run that the spec forbids is a bug, whether or not other runs differ from it.
    const Explanations& cause = bySpec.deadEnds.empty() ? explanations : bySpec;
    accusation = prosecutor.ofOneThread(cause.deadEnds.front());
  } else {
    accusation = prosecutor.ofThreads(explanations, orders);
    accusation.help = suggestWeakening(inquiry, seen);
  }
  const auto fits = [&](const Sequence& sequence) {
    return respects(withoutSetUp(inquiry.reference.client(), sequence), accusation.orders);
  };
  if (inquiry.plan.spec == analyses::Collection::Kind::Set &&
      std::ranges::any_of(bySpec.sequences, fits)) {
    accusation.help = "if `delete` need not take the id that it would take alone, pass --spec bag";
  }
  return accusation;
}

ClientTrace describeClient(const ClientRun& run, const Accusation* accusation) {
  const Client& client = *run.client;
  Observation seen;
  run.observe(seen);
  ClientTrace trace{.before = describeSetUp(*run.plan, client), .after = seen.contents};
  for (std::size_t index = client.setUp; index < client.calls.size(); index++) {
    const Client::Call& call = client.calls[index];
    trace.calls.push_back({run.threads[call.thread], run.plan->textOf(call), seen.results[index]});
  }
  if (accusation != nullptr) {
    trace.orders = accusation->orders;
    trace.why = accusation->why;
    trace.help = accusation->help;
  }
  return trace;
}

}  // namespace heddle::runtime::lin
