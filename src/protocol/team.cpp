#include "protocol/team.hpp"

#include <condition_variable>
#include <thread>

#include "explore/subtree.hpp"
#include "options/cores.hpp"
#include "workers/clock.hpp"

namespace heddle::protocol {
namespace {

using End = Conclusion::End;

constexpr unsigned kMostThreads = 1024;

// A thread gives up the rest of its subtree only while another is idle.
class Team {
 public:
  Team(const Config& config, std::size_t threads)
      : config_(config), threads_(threads), start_(workers::now()) {}

  void work(Search& search) noexcept try {
    search.pauseWhen([this] { return isOver_ || isHungry_ || isLate(); });
    while (const std::optional<Subtree> subtree = take()) explore(search, *subtree);
  } catch (...) {
    abort(std::current_exception());
  }

  void abort(std::exception_ptr exception) {
    end(End::Halted);
    const std::scoped_lock lock(mutex_);
    if (!exception_) exception_ = std::move(exception);
  }

  // Once all have stopped.
  [[nodiscard]] End result(FailureList& failures) const {
    if (exception_) std::rethrow_exception(exception_);
    if (isMismatched_) {
      failures.addTrouble({FailureKind::divergence,
                           "the processes did not repeat an execution, so they behave differently "
                           "on replay, or the systems that were built differ"});
    }
    return end_;
  }

 private:
  [[nodiscard]] bool isLate() const {
    return config_.timeout > 0 && workers::now() - start_ > config_.timeout;
  }

  void explore(Search& search, const Subtree& subtree) {
    if (isLate()) return end(End::TimedOut);
    if (config_.max_executions != 0) {
      const std::uint64_t made =
          search.tally().of(ExecutionKind::full) + search.tally().of(ExecutionKind::blocked);
      if (made >= config_.max_executions) return end(End::Bounded);
      search.boundExecutions(config_.max_executions - made);
    }
    const Explorer::Entered entered = search.enter(subtree);
    if (entered == Explorer::Entered::Mismatched) isMismatched_ = true;
    if (entered != Explorer::Entered::Ready) return end(End::Halted);

    if (threads_ > 1 && subtree.events.empty()) {
      if (search.visit() == RunEnd::Halt) return end(End::Halted);
    } else {
      const SearchResult::End how = search.run().end;
      if (how == SearchResult::End::Halted) return end(End::Halted);
      if (how == SearchResult::End::Bounded) return end(End::Bounded);
      if (how == SearchResult::End::Exhausted || isOver_) return;
    }
    give(search.leave(Explorer::kEventsInSeparateGraphs));
  }

  std::optional<Subtree> take() {
    std::unique_lock lock(mutex_);
    if (left_.empty()) {
      if (++idle_ == threads_) isOver_ = true;
      isHungry_ = true;
      changed_.notify_all();
      changed_.wait(lock, [&] { return isOver_ || !left_.empty(); });
      idle_--;
    }
    if (isOver_) return std::nullopt;
    Subtree subtree = std::move(left_.back());
    left_.pop_back();
    isHungry_ = idle_ > left_.size();
    return subtree;
  }

  void give(std::vector<Subtree> rest) {
    const std::scoped_lock lock(mutex_);
    left_.insert(left_.end(), std::move_iterator(rest.rbegin()), std::move_iterator(rest.rend()));
    isHungry_ = idle_ > left_.size();
    changed_.notify_all();
  }

  void end(End how) {
    const std::scoped_lock lock(mutex_);
    if (end_ == End::Finished) end_ = how;
    isOver_ = true;
    changed_.notify_all();
  }

  const Config& config_;
  std::size_t threads_;
  double start_;
  std::atomic<bool> isOver_ = false;
  std::atomic<bool> isHungry_ = false;
  std::atomic<bool> isMismatched_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Subtree> left_{1};  // the next is the last
  std::size_t idle_ = 0;
  End end_ = End::Finished;
  std::exception_ptr exception_;
};

}  // namespace

Conclusion exploreInThreads(const detail::Builder& build, const Config& config,
                            ObserverList& observers, std::uint32_t maxEvents) {
  if (!(config.timeout >= 0)) throw std::invalid_argument("the timeout must be 0 or more");
  unsigned threads = std::min(kMostThreads, config.threads != 0 ? config.threads : usableCores());
  if (config.max_executions != 0) threads = 1;

  FailureList failures;
  std::vector<std::unique_ptr<Search>> searches;
  for (unsigned index = 0; index < threads; index++) {
    searches.push_back(std::make_unique<Search>(
        build(), Rules{config.faults, config.symmetry, maxEvents},
        Policy{config.priorities, config.stop_on_error, config.stop_on_deadlock}, observers));
    if (searches.back()->machine().processes() != searches.front()->machine().processes()) {
      throw std::invalid_argument("each thread must be built the same system");
    }
    failures.listenTo(*searches.back());
  }

  Team team(config, threads);
  {
    std::vector<std::jthread> helpers;
    try {
      for (unsigned index = 1; index < threads; index++) {
        helpers.emplace_back([&, index] { team.work(*searches[index]); });
      }
    } catch (const std::system_error&) {
      team.abort(std::current_exception());
    }
    team.work(*searches.front());
  }
  for (const std::unique_ptr<Search>& search : searches) failures.settle(*search);
  return failures.conclude(team.result(failures));
}

}  // namespace heddle::protocol
