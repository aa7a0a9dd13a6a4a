// A property of the sends of all processes together.
//
// A monitor is no process, and adds no execution. It is run over every order in which the sends
// that it watches can happen in each execution.
#pragma once

#include <memory>

#include "port.hpp"

namespace heddle::protocol {

template <typename Message>
struct Sent {
  Address from;
  Address to;
  const Message& message;
};

namespace detail {

// A monitor with its states numbered. The first is 0.
class Automaton {
 public:
  virtual ~Automaton() = default;
  [[nodiscard]] virtual bool watches(const void* message) const = 0;
  // Gives nothing if the send violates the property.
  virtual std::optional<std::uint32_t> step(std::uint32_t state, Address from, Address to,
                                            const void* message) = 0;
  [[nodiscard]] virtual bool mayEnd(std::uint32_t state) const = 0;
};

class AnyMonitor {
 public:
  AnyMonitor(std::string text, Site where) : property(std::move(text)), site(where) {}
  virtual ~AnyMonitor() = default;
  [[nodiscard]] virtual std::unique_ptr<Automaton> start() const = 0;

  std::string property;
  Site site;
};

}  // namespace detail

template <typename Message, typename State>
class Monitor final : public detail::AnyMonitor {
  static_assert(std::is_copy_constructible_v<State> && detail::Comparable<State>,
                "a monitor's state must be copyable, and have operator==");

 public:
  Monitor(std::string text, State initial, detail::Site where)
      : AnyMonitor(std::move(text), where), initial_(std::move(initial)) {}

  // By default it watches every message. Watching fewer leaves fewer orders to check.
  Monitor& watches(std::function<bool(const Message&)> predicate) {
    watches_ = std::move(predicate);
    return *this;
  }
  // Updates the state, and returns whether the property still holds.
  Monitor& on_send(std::function<bool(State&, const Sent<Message>&)> step) {
    step_ = std::move(step);
    return *this;
  }
  // Whether a full execution may end in this state.
  Monitor& at_end(std::function<bool(const State&)> predicate) {
    mayEnd_ = std::move(predicate);
    return *this;
  }

 private:
  class Run final : public detail::Automaton {
   public:
    explicit Run(const Monitor& monitor) : monitor_(monitor) { states_.intern(monitor.initial_); }

    [[nodiscard]] bool watches(const void* message) const override {
      return !monitor_.watches_ || monitor_.watches_(*static_cast<const Message*>(message));
    }
    std::optional<std::uint32_t> step(std::uint32_t state, Address from, Address to,
                                      const void* message) override {
      State next = states_[state];
      const Sent<Message> sent{from, to, *static_cast<const Message*>(message)};
      if (monitor_.step_ && !monitor_.step_(next, sent)) return std::nullopt;
      return states_.intern(next);
    }
    [[nodiscard]] bool mayEnd(std::uint32_t state) const override {
      return !monitor_.mayEnd_ || monitor_.mayEnd_(states_[state]);
    }

   private:
    const Monitor& monitor_;
    detail::Table<State> states_;
  };

  [[nodiscard]] std::unique_ptr<detail::Automaton> start() const override {
    return std::make_unique<Run>(*this);
  }

  State initial_;
  std::function<bool(const Message&)> watches_;
  std::function<bool(State&, const Sent<Message>&)> step_;
  std::function<bool(const State&)> mayEnd_;
};

}  // namespace heddle::protocol
