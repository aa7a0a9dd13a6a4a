// The observers of one search, which all its threads share.
#pragma once

#include <algorithm>
#include <heddle/protocol/observers.hpp>
#include <mutex>

namespace heddle::protocol {

class ObserverList {
 public:
  explicit ObserverList(const std::vector<Observer*>& observers = {}) {
    for (Observer* observer : observers) {
      entries_.push_back({observer, observer->is_thread_safe()});
      wantsSteps_ = wantsSteps_ || observer->wants_steps();
    }
  }

  [[nodiscard]] bool wantsSteps() const { return wantsSteps_; }
  // Only while no other thread searches.
  void endSteps() { wantsSteps_ = false; }

  template <typename Hook, typename... Arguments>
  void tell(Hook hook, const Arguments&... arguments) {
    for (const Entry& entry : entries_) {
      std::unique_lock turn(turn_, std::defer_lock);
      if (!entry.isThreadSafe) turn.lock();
      (entry.observer->*hook)(arguments...);
    }
  }

 private:
  struct Entry {
    Observer* observer;
    bool isThreadSafe;
  };

  std::vector<Entry> entries_;
  bool wantsSteps_ = false;
  std::mutex turn_;
};

}  // namespace heddle::protocol
