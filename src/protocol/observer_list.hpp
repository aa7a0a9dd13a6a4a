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
      seats_.push_back({observer, observer->is_thread_safe()});
      wantsSteps_ = wantsSteps_ || observer->wants_steps();
    }
  }

  [[nodiscard]] bool wantsSteps() const { return wantsSteps_; }

  template <typename Hook, typename... Arguments>
  void tell(Hook hook, const Arguments&... arguments) {
    for (const Seat& seat : seats_) {
      std::unique_lock turn(turn_, std::defer_lock);
      if (!seat.isThreadSafe) turn.lock();
      (seat.observer->*hook)(arguments...);
    }
  }

 private:
  struct Seat {
    Observer* observer;
    bool isThreadSafe;
  };

  std::vector<Seat> seats_;
  bool wantsSteps_ = false;
  std::mutex turn_;
};

}  // namespace heddle::protocol
