#include "modes/lin/explanations.hpp"

#include <fmt/format.h>

#include "runtime/core/faults.hpp"
#include "runtime/core/machine.hpp"

namespace heddle::runtime::lin {
namespace {

using analyses::Collection;

class Walk {
 public:
  Walk(const Inquiry& inquiry, const Observation* seen)
      : inquiry_(inquiry), plan_(inquiry.plan), client_(inquiry.reference.client()), seen_(seen) {}

  Explanations from(const Sequence& calls) {
    extend(calls, plan_.spec ? std::optional(Collection(*plan_.spec)) : std::nullopt);
    return std::move(found_);
  }

 private:
  void extend(const Sequence& left, const std::optional<Collection>& spec) {
    if (left.empty()) return finish(spec);
    for (std::size_t at = 0; at < left.size(); at++) {
      const std::uint8_t thread = client_.calls[left[at]].thread;
      if (at > 0 && (left[0] < client_.setUp || client_.calls[left[at - 1]].thread == thread))
        continue;
      Sequence rest = left;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(at));
      sequence_.push_back(left[at]);
      if (std::optional<Collection> next = spec; admitsLast(rest, next)) extend(rest, next);
      sequence_.pop_back();
    }
  }

  bool admitsLast(const Sequence& rest, std::optional<Collection>& spec) {
    const std::uint8_t index = sequence_.back();
    const Client::Call& call = client_.calls[index];
    // The whole set-up is made in any case.
    Sequence beginning = sequence_;
    Sequence after = rest;
    for (; beginning.size() < client_.setUp; after.erase(after.begin()))
      beginning.push_back(after[0]);
    const Reference::Run& run =
        inquiry_.asksOnlySpec ? asSeen_ : inquiry_.reference.runFrom(beginning, after);
    if (!run.trouble.empty()) return reject("it " + run.trouble, false);
    const std::string& result = run.observation.results[index];
    if (seen_ != nullptr && !plan_.contentsOnly && seen_->results[index] != result) {
      return reject(
          fmt::format("{} returns {}, not {}", subject(index), result, seen_->results[index]),
          true);
    }
    if (!spec) return true;
    if (call.operation == kInsert) {
      if (!isRefused(call, result, beginning)) {
        spec->insert(call.id);
      } else if (spec->mayBeFull()) {
        noteAssumption({"full-when-refusing",
                        "the structure is full when it refuses an id and has never held more"});
      } else {
        return reject(subject(index) + " is refused, though the structure cannot be full", false);
      }
    } else if (const std::optional<std::string> instead = spec->remove(removalOf(result))) {
      return reject(fmt::format("{} returns {}, where {}", subject(index), result, *instead),
                    false);
    }
    return true;
  }

  // It says something other than it did in a new structure, and its id is not there.
  bool isRefused(const Client::Call& call, const std::string& result, const Sequence& made) {
    if (result == inquiry_.style.whenInserted) return false;
    if (inquiry_.asksOnlySpec) return result == inquiry_.style.whenRefused || result == "-1";
    return (inquiry_.reference.runOf(made).observation.held >> call.id & 1) == 0;
  }

  void finish(const std::optional<Collection>& spec) {
    const Reference::Run& run =
        inquiry_.asksOnlySpec ? asSeen_ : inquiry_.reference.runOf(sequence_);
    const std::string& contents = run.observation.contents;
    if (!run.trouble.empty()) {
      reject("it " + run.trouble, false);
    } else if (seen_ != nullptr && seen_->contents != contents) {
      reject("it ends with " + contents, true);
      found_.deadEnds.back().isInContents = true;
    } else if (const auto instead =
                   spec ? spec->compareContents(run.observation.held) : std::nullopt) {
      reject(fmt::format("it ends with {}, where {}", contents, *instead), false);
    } else {
      found_.sequences.push_back(sequence_);
    }
  }

  [[nodiscard]] std::string subject(std::uint8_t index) const {
    return index < client_.setUp ? plan_.textOf(client_.calls[index]) + ", which fills it,"
                                 : "the last";
  }

  [[nodiscard]] Collection::Removal removalOf(const std::string& result) const {
    const Conventions& style = inquiry_.style;
    if (style.gives == Conventions::Gives::Nothing) return {};
    if (result == style.whenEmpty) return {.succeeded = false};
    if (style.gives == Conventions::Gives::Success) return {.succeeded = true};
    return {.succeeded = true, .id = std::stoll(result)};
  }

  bool reject(std::string reason, bool differs) {
    found_.deadEnds.push_back({sequence_, std::move(reason), differs});
    return false;
  }

  const Inquiry& inquiry_;
  const Plan& plan_;
  const Client& client_;
  const Observation* seen_;
  Reference::Run asSeen_{inquiry_.asksOnlySpec ? *seen_ : Observation{}};
  Sequence sequence_;
  Explanations found_;
};

}  // namespace

Conventions findConventions(const Plan& plan, Program& program,
                            const Reference::Approach& approach) {
  using Gives = Conventions::Gives;
  if (!plan.adapter) return {};
  constexpr std::uint8_t kNoTruthValue = 2;
  const Client candidate{.calls = {{kInsert, 0, kNoTruthValue}, {kDelete, 0}, {kDelete, 0}},
                         .threads = 1};
  Reference reference(program, approach, candidate);
  Conventions conventions;
  if (plan.adapter->insertBits != 0) {
    // If it goes wrong, the search will come to that.
    if (const Reference::Run& run = reference.runOf({0}); run.trouble.empty())
      conventions.whenInserted = run.observation.results[0];
    if (conventions.whenInserted == "0") conventions.whenRefused = "-1";
  }
  if (plan.adapter->deleteBits <= 1) {
    conventions.gives = plan.adapter->deleteBits == 0 ? Gives::Nothing : Gives::Success;
    conventions.whenEmpty = "0";
  } else if (machine.settings.clients.isGeneratorStyle ||
             plan.adapter->dump == abi::AdapterShape::Dump::SizeAndIds) {
    const Reference::Run& run = reference.runOf({0, 1, 2});
    const std::vector<std::string>& results = run.observation.results;
    if (!run.trouble.empty() || results[1] == results[2]) {
      conventions.gives = Gives::Nothing;
    } else {
      conventions.gives = results[1] == std::to_string(kNoTruthValue) ? Gives::Id : Gives::Success;
      conventions.whenEmpty = results[2];
    }
  }
  return conventions;
}

const std::string& Inquiry::failureOf(std::size_t call) const {
  static const std::string kNone;
  const Client& client = reference.client();
  const std::uint16_t operation = client.calls[call].operation;
  const std::string& failure = plan.operations[operation].failure;
  if (call < client.setUp || failure.empty()) return kNone;
  if (!plan.adapter) return failure;
  if (operation == kInsert) return style.whenRefused;
  return style.gives == Conventions::Gives::Nothing ? kNone : style.whenEmpty;
}

Sequence Inquiry::effectiveCalls(const Observation& seen) const {
  Sequence calls;
  for (std::size_t call = 0; call < seen.results.size(); call++) {
    const std::string& failure = failureOf(call);
    if (failure.empty() || seen.results[call] != failure)
      calls.push_back(static_cast<std::uint8_t>(call));
  }
  return calls;
}

Explanations Inquiry::explain(const Sequence& calls, const Observation* seen) const {
  return Walk(*this, seen).from(calls);
}

std::string listCalls(const Plan& plan, const Client& client, const Sequence& calls) {
  std::vector<std::string> texts;
  for (const std::uint8_t call : calls) {
    if (call >= client.setUp) texts.push_back(plan.textOf(client.calls[call]));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace heddle::runtime::lin
