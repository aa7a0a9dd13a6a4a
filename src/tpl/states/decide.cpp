#include "tpl/states/decide.hpp"

#include "tpl/states/merged_graph.hpp"
#include "tpl/states/pass.hpp"
#include "tpl/states/plain_search.hpp"

namespace heddle::tpl {
namespace {

// Once more than this many values of a location are tracked, all of them are. That bounds the
// number of restarts.
constexpr std::size_t kMostSingleValues = 3;

constexpr std::uint64_t kFirstMergedNodes = 1 << 20;
constexpr std::uint64_t kGrowth = 4;  // of the effort, from one round to the next

class Decision {
 public:
  Decision(const Source& source, Question question, Limits& limits, std::uint64_t& states)
      : source_(source),
        flow_(source),
        question_(question),
        limits_(limits),
        states_(states),
        labels_(limits),
        moves_(source, flow_, question, labels_, limits),
        whole_(Watch::whole(source, question)),
        tracked_(source.locations.size()) {
    whole_.locations &= flow_.contested;
  }

  std::optional<Counterexample> make(Stages stages) {
    ExactGraph exact(moves_, labels_, limits_);
    PassResult result = watch(exact, whole_.locations, whole_.excused, stages.firstEffort);
    if (!result.isAnswer()) result = watchEach(exact, stages.firstEffort);
    if (!result.isAnswer() && stages.mergesStates) result = tryMerging(exact, stages.firstEffort);
    if (!result.isAnswer()) result = watchEach(exact, kAnyEffort);
    if (!result.isAnswer()) throw Limit::Memory;
    return std::move(result.counterexample);
  }

 private:
  // Values are tracked only once an alarm has depended on them.
  PassResult watch(StateGraph& graph, const LocationSet& locations, const LocationSet& excused,
                   std::uint64_t effort) {
    while (true) {
      const Monitor monitor(source_, flow_, question_, {locations, excused, tracked_});
      PassResult result = runPass(graph, monitor, labels_, limits_, effort, states_);
      if (!result.counterexample || result.counterexample->fault != Fault::StaleAccess)
        return result;
      const Step& last = result.counterexample->steps.back();
      const std::uint32_t location = last.instructionIn(source_).location;
      ValueSet& tracked = tracked_[location];
      if ((last.expected & ~tracked).none()) return result;
      tracked |= last.expected;
      if (tracked.count() > kMostSingleValues) tracked = whole_.tracked[location];
    }
  }

  // One location at a time, so that their monitors' states add up and do not multiply. Those whose
  // stale loads are excused bear on all the others, and so join each pass.
  PassResult watchEach(StateGraph& graph, std::uint64_t effort,
                       OrderAbstraction* abstraction = nullptr) {
    bool isFinished = true;
    for (const LocationSet& locations : shares()) {
      try {
        if (abstraction != nullptr && isProvedBy(*abstraction, locations)) continue;
        PassResult result = watch(graph, locations, excused_, effort);
        if (!result.counterexample) {
          isFinished &= result.isFinished;
          continue;
        }
        const Operation& last = result.counterexample->steps.back().instructionIn(source_);
        if (result.counterexample->fault != Fault::StaleAccess || last.opcode != Opcode::Load ||
            !question_.isObservational) {
          return result;
        }
        excused_.set(last.location);
        return watchEach(graph, effort, abstraction);
      } catch (const Limit& limit) {
        if (limit != Limit::Memory) throw;
        isFinished = false;  // another pass may still find a fault in what there is of the graph
      }
    }
    return {.isFinished = isFinished};
  }

  bool isProvedBy(OrderAbstraction& abstraction, const LocationSet& locations) {
    const std::vector<ValueSet> nothing(tracked_.size());
    const Monitor monitor(source_, flow_, question_, {locations, excused_, nothing});
    return runPass(abstraction, monitor, labels_, limits_, kAnyEffort, states_).isFinished;
  }

  [[nodiscard]] std::vector<LocationSet> shares() const {
    std::vector<LocationSet> shares;
    for (std::size_t location = 0; location < source_.locations.size(); location++) {
      if (whole_.locations[location] && !excused_[location]) {
        shares.push_back(LocationSet(excused_).set(location));
      }
    }
    if (shares.empty()) shares.push_back(excused_);
    return shares;
  }

  // The exact search gets a share of the time, since a bug may be near and the merged graph huge.
  PassResult tryMerging(ExactGraph& exact, std::uint64_t effort) {
    const std::vector<ValueSet> tracked = tracked_;
    const LocationSet excused = excused_;
    try {
      MergedGraph merged(moves_, labels_, limits_);
      for (std::uint64_t nodes = kFirstMergedNodes;; nodes *= kGrowth) {
        const std::uint32_t before = merged.size();
        const bool isSaturated = merged.saturate(nodes);
        states_ += merged.size() - before;
        if (isSaturated) break;
        if (PassResult result = watchEach(exact, effort *= kGrowth); result.isAnswer())
          return result;
      }
      if (!merged.hasLocalFault() &&
          watchEach(merged, kAnyEffort, &merged.abstraction()).isFinished) {
        return {.isFinished = true};
      }
    } catch (const Limit& limit) {
      if (limit != Limit::Memory) throw;
    }
    // The alarms that added values and excuses may have come from paths that are not runs.
    tracked_ = tracked;
    excused_ = excused;
    return {};
  }

  const Source& source_;
  Flow flow_;
  Question question_;
  Limits& limits_;
  std::uint64_t& states_;
  Labels labels_;
  Moves moves_;
  Watch whole_;
  std::vector<ValueSet> tracked_;
  LocationSet excused_;
};

template <typename Search>
Answer withinLimits(Search search) {
  Answer answer;
  try {
    answer.counterexample = search(answer.states);
  } catch (const Limit& limit) {
    answer.limit = limit;
  } catch (const std::bad_alloc&) {
    answer.limit = Limit::Memory;
  }
  return answer;
}

}  // namespace

Answer decide(const Source& source, Question question, Limits& limits, Stages stages) {
  return withinLimits([&](std::uint64_t& states) {
    return Decision(source, question, limits, states).make(stages);
  });
}

Answer decidePlainly(const Source& source, Question question, Limits& limits) {
  return withinLimits(
      [&](std::uint64_t& states) { return searchPlainly(source, question, limits, states); });
}

}  // namespace heddle::tpl
