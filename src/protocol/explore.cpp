// The library's entry points, `explore` and `replay`.

#include "explore/subtree.hpp"
#include "protocol/saved_failure.hpp"
#include "protocol/threaded_search.hpp"

namespace heddle::protocol {

Summary detail::explore(const Builder& build, const Config& config,
                        const std::vector<Observer*>& observers) {
  ObserverList list(observers);
  return exploreInThreads(build, config, list).summary;
}

Summary detail::replay(const Builder& build, std::string_view saved,
                       const std::vector<Observer*>& observers) {
  const SavedFailure failure = fromWord(saved);
  ObserverList list(observers);
  Search search(build(), failure.rules, {}, list);
  FailureList failures;
  failures.listenTo(search);
  const Explorer::Entered entered = search.enter({failure.events});
  if (entered == Explorer::Entered::Mismatched) {
    throw std::invalid_argument("the system no longer has the saved execution");
  }
  if (entered == Explorer::Entered::Ready) search.visit();
  failures.settle(search);
  return failures.conclude(Conclusion::End::Halted).summary;
}

std::ostream& operator<<(std::ostream& stream, const Summary& summary) {
  for (const Failure& failure : summary.failures) stream << failure.report << '\n';
  return stream << describeCounts(summary);
}

}  // namespace heddle::protocol
