// Where a process meets the compiled search. Not for users.
#pragma once

#include <algorithm>
#include <coroutine>
#include <source_location>

#include "types.hpp"
#include "values.hpp"

namespace heddle::protocol {

template <typename Message>
struct Envelope {
  Message message;
  Address sender;
};

namespace detail {

using Site = std::source_location;

class Request;

class Port {
 public:
  struct Posting {
    const void* message;
    Delivery delivery;
    bool isReliable;
    Site site;
  };

  virtual void send(std::int64_t to, const Posting& posting) = 0;
  virtual void send(Address to, const Posting& posting) = 0;
  // Throws, to end the process.
  virtual void failAssertion(std::string_view message, Site site) = 0;
  virtual void suspend(Request& request, std::coroutine_handle<> caller) = 0;
  [[nodiscard]] virtual Address address() const = 0;

 protected:
  ~Port() = default;
};

// What a suspended process waits for. It lies in the coroutine's frame.
class Request {
 public:
  enum class Kind : std::uint8_t { Receive, Choice, CrashPoint };

  Request(Port& to, Kind what, Site where) : port(&to), site(where), kind(what) {}

  [[nodiscard]] bool await_ready() const noexcept { return false; }
  void await_suspend(std::coroutine_handle<> caller) { port->suspend(*this, caller); }

  [[nodiscard]] virtual bool accepts(const void* /*message*/) { return false; }
  [[nodiscard]] virtual std::string describe(std::uint32_t /*choice*/) const { return {}; }

  Port* port;
  Site site;
  Kind kind;
  bool mayTimeOut = false;
  bool mayStay = false;  // waiting here for ever is no deadlock
  bool wantsSender = false;
  std::uint32_t choices = 0;
  std::uint64_t fingerprint = 0;  // of the choices, to notice that a replay offers others

  // The answer.
  const void* message = nullptr;
  Address sender;
  std::uint32_t choice = 0;

 protected:
  ~Request() = default;
};

struct AcceptAll {
  template <typename Message>
  bool operator()(const Message& /*message*/) const {
    return true;
  }
};

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
// A guess from the name of its type, in which a process's parameters come before the lambda's.
template <typename Predicate>
constexpr bool isLambdaOfProcess() {
  const std::string_view name = __PRETTY_FUNCTION__;
  return name.ends_with(")>]") && name.find("Context<") < name.rfind("::<lambda");
}

[[deprecated(
    "g++ 12 destroys twice what a lambda within a co_await captures by value: capture "
    "it by reference, or name the lambda first")]] inline void
warnOfCaptures(const auto& /*predicate*/) {}

// Within a co_await, g++ 12 passes on a bitwise copy of a lambda, and destroys both. So the copy is
// given captures of its own. If the lambda was not such a copy, that merely leaks its old ones.
template <typename Given>
decltype(auto) takePredicate(Given&& predicate) {
  constexpr bool kMayBeBitwiseCopy = !std::is_reference_v<Given> &&
                                     !std::is_trivially_destructible_v<Given> &&
                                     isLambdaOfProcess<Given>();
  if constexpr (kMayBeBitwiseCopy && std::is_copy_constructible_v<Given> &&
                !std::is_const_v<Given>) {
    Given copy(predicate);
    std::construct_at(std::addressof(predicate), copy);
    return Given(std::move(copy));
  } else {
    if constexpr (kMayBeBitwiseCopy) warnOfCaptures(predicate);
    return std::forward<Given>(predicate);
  }
}
#else
template <typename Given>
Given&& takePredicate(Given&& predicate) {
  return std::forward<Given>(predicate);
}
#endif

template <typename Message, typename Predicate, bool MayTimeOut, bool WantsSender>
class [[nodiscard]] Receive final : public Request {
  static_assert(std::is_invocable_r_v<bool, Predicate&, const Message&>,
                "a receive needs a predicate that takes a message");

 public:
  template <typename Given>
  Receive(Port& to, Given&& predicate, Site where, bool isIdle = false)
      : Request(to, Kind::Receive, where),
        predicate_(takePredicate(std::forward<Given>(predicate))) {
    mayTimeOut = MayTimeOut;
    mayStay = isIdle;
    wantsSender = WantsSender;
  }

  [[nodiscard]] bool accepts(const void* offered) override {
    return std::invoke(predicate_, *static_cast<const Message*>(offered));
  }
  auto await_resume() const {
    if constexpr (MayTimeOut) {
      using Result = std::optional<decltype(received())>;
      return message != nullptr ? Result(std::in_place, received()) : Result();
    } else {
      return received();
    }
  }

 private:
  auto received() const {
    if constexpr (WantsSender) {
      return Envelope<Message>{*static_cast<const Message*>(message), sender};
    } else {
      return *static_cast<const Message*>(message);
    }
  }

  Predicate predicate_;
};

template <Comparable T>
class [[nodiscard]] Nondet final : public Request {
 public:
  template <typename Range>
  Nondet(Port& to, const Range& values, Site where) : Request(to, Kind::Choice, where) {
    [[maybe_unused]] bool isAscending = true;
    for (const T& value : values) {
      if constexpr (std::is_integral_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>) {
        fingerprint = 31 * fingerprint + hashOf(value);
        isAscending = isAscending && (values_.empty() || values_.back() < value);
        if (isAscending) {
          values_.push_back(value);
          continue;
        }
      }
      const auto isSame = [&](const T& other) { return areSurelyEqual(other, value); };
      if (std::none_of(values_.begin(), values_.end(), isSame)) values_.push_back(value);
    }
    choices = static_cast<std::uint32_t>(values_.size());
  }

  [[nodiscard]] std::string describe(std::uint32_t index) const override {
    return toText<T>(values_[index]);
  }
  T await_resume() const { return values_[choice]; }

 private:
  std::vector<T> values_;
};

class [[nodiscard]] Choose final : public Request {
 public:
  Choose(Port& to, int count, Site where) : Request(to, Kind::Choice, where) {
    choices = static_cast<std::uint32_t>(std::max(count, 0));
  }

  [[nodiscard]] std::string describe(std::uint32_t index) const override {
    return std::to_string(index);
  }
  int await_resume() const { return static_cast<int>(choice); }
};

class [[nodiscard]] CrashPoint final : public Request {
 public:
  CrashPoint(Port& to, Site where) : Request(to, Kind::CrashPoint, where) {}

  bool await_resume() const { return choice != 0; }
};

}  // namespace detail
}  // namespace heddle::protocol
