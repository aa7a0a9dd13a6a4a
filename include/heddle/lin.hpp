// Checks that a type's operations are linearizable, from inside an ordinary test:
//
//   heddle::lin::Check<Map>()
//       .operation("insert", {1, 2}, [](Map& map, int key) { return map.insert(key); })
//       .operation("remove", {1, 2}, [](Map& map, int key) { return map.remove(key); })
//       .run();
//
// Under Heddle, `run` tries every small client. With any other compiler it makes each call once.
#ifndef HEDDLE_LIN_HPP
#define HEDDLE_LIN_HPP

#include <heddle/lin_abi.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace heddle::lin {
namespace detail {

struct NoModel {};

template <template <typename> class Expression, typename T, typename = void>
inline constexpr bool kHas = false;
template <template <typename> class Expression, typename T>
inline constexpr bool kHas<Expression, T, std::void_t<Expression<T>>> = true;

template <typename T>
using Range = decltype(std::begin(std::declval<const T&>()));
template <typename T>
using Tuple = decltype(std::tuple_size<T>::value);
template <typename T>
using Maybe = decltype(static_cast<bool>(std::declval<const T&>()), *std::declval<const T&>());
template <typename T>
using Printable = decltype(std::declval<std::ostream&>() << std::declval<const T&>());

// Results are compared as text. A pointer stands for what it points to, since addresses differ.
template <typename T, typename Write>
void show(const T& value, const Write& write);

template <typename T, typename Write>
void showParts(const T& tuple, const Write& write) {
  std::string_view gap;
  std::apply(
      [&](const auto&... part) { ((write(std::exchange(gap, ", ")), show(part, write)), ...); },
      tuple);
}

template <typename T, typename Write>
void show(const T& value, const Write& write) {
  if constexpr (std::is_same_v<T, bool>) {
    write(value ? std::string_view("true", 4) : std::string_view("false", 5));
  } else if constexpr (std::is_enum_v<T>) {
    show(+static_cast<std::underlying_type_t<T>>(value), write);
  } else if constexpr (std::is_integral_v<T>) {
    // Formats the number without the standard library, since every instruction here is checked in
    // every execution.
    char digits[41];
    char* first = std::end(digits);
    T rest = value;
    do {
      const int digit = static_cast<int>(rest % 10);
      *--first = static_cast<char>('0' + (digit < 0 ? -digit : digit));
    } while ((rest /= 10) != 0);
    if (value != 0 && !(value > 0)) *--first = '-';
    write(std::string_view(first, static_cast<std::size_t>(std::end(digits) - first)));
  } else if constexpr (std::is_floating_point_v<T>) {
    char digits[48];
    std::snprintf(digits, sizeof digits, "%.21Lg", static_cast<long double>(value));
    write(digits);
  } else if constexpr (std::is_null_pointer_v<T> || std::is_same_v<T, std::nullopt_t>) {
    write("none");
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    if constexpr (std::is_pointer_v<T>) {
      if (value == nullptr) return write("none");
    }
    write("\"");
    write(value);
    write("\"");
  } else if constexpr (kHas<Range, T>) {
    std::string_view gap;
    write("[");
    for (const auto& item : value) {
      write(std::exchange(gap, ", "));
      show(item, write);
    }
    write("]");
  } else if constexpr (kHas<Tuple, T>) {
    write("(");
    showParts(value, write);
    write(")");
  } else if constexpr (kHas<Maybe, T>) {
    value ? show(*value, write) : write("none");
  } else {
    static_assert(kHas<Printable, T> && !std::is_pointer_v<T>,
                  "heddle::lin compares results as text: give this type an operator<<");
    std::ostringstream text;
    text << value;
    write(text.str());
  }
}

template <typename T>
std::string textOf(const T& value) {
  std::string text;
  show(value, [&](std::string_view part) { text += part; });
  return text;
}

#ifdef __HEDDLE__
inline void writeResult(std::string_view text) { __heddle_lin_write(text.data(), text.size()); }
#else
inline thread_local std::string written;
inline void writeResult(std::string_view text) { written += text; }
#endif

[[noreturn]] inline void refuse(const std::string& message) {
#ifdef __HEDDLE__
  __heddle_lin_refuse(message.data(), message.size());
#endif
  std::fprintf(stderr, "heddle::lin: %s\n", message.c_str());
  std::abort();
}

// A tuple or a pair stands for several arguments, unless the function takes it whole.
template <typename Function, typename Object, typename Argument>
decltype(auto) invoke(const Function& function, Object& object, const Argument& argument) {
  if constexpr (std::is_invocable_v<const Function&, Object&, const Argument&>) {
    return std::invoke(function, object, argument);
  } else {
    const auto spread = [&](const auto&... parts) -> decltype(auto) {
      return std::invoke(function, object, parts...);
    };
    return std::apply(spread, argument);
  }
}

template <typename Object, typename Function, typename Argument>
std::function<void(Object&)> bind(Function function, Argument argument) {
  if constexpr (std::is_same_v<Object, NoModel>) {
    return {};
  } else {
    return [function, argument](Object& object) {
      if constexpr (std::is_void_v<decltype(detail::invoke(function, object, argument))>) {
        detail::invoke(function, object, argument);
      } else {
        show(detail::invoke(function, object, argument), writeResult);
      }
    };
  }
}

}  // namespace detail

// With a `Model`, the results must be the model's. Each function below then takes a second
// callable, for the model, or else uses its one for both. Without, the structure is its own
// reference.
template <typename Structure, typename Model = detail::NoModel>
class Check {
 public:
  // Constructs the structure from these arguments.
  template <typename... Arguments>
  explicit Check(Arguments&&... arguments)
      : structure_(std::make_unique<Structure>(std::forward<Arguments>(arguments)...)) {}

  // Sets the model, which is otherwise default-constructed.
  Check& model(Model initial) {
    model_ = std::make_unique<Model>(std::move(initial));
    return *this;
  }

  template <typename Argument, typename Function, typename OnModel>
  Check& operation(const std::string& name, std::initializer_list<Argument> arguments,
                   Function function, OnModel onModel) {
    if (arguments.size() == 0)
      detail::refuse("the operation `" + name + "` has no arguments to try");
    latest_ = calls_.size();
    for (const Argument& argument : arguments) {
      const std::string text = detail::textOf(argument);
      const bool hasBrackets = detail::kHas<detail::Tuple, Argument> && text.front() == '(';
      calls_.push_back({name + (hasBrackets ? text : "(" + text + ")"), "",
                        detail::bind<Structure>(function, argument),
                        detail::bind<Model>(onModel, argument)});
    }
    if (latest_ == 0) {
      for (const Call& call : calls_) usualStart_.push_back(call.text);
    }
    return *this;
  }
  template <typename Argument, typename Function>
  Check& operation(const std::string& name, std::initializer_list<Argument> arguments,
                   Function function) {
    return operation(name, arguments, function, function);
  }
  template <typename Function, typename OnModel>
  Check& operation(const std::string& name, Function function, OnModel onModel) {
    return operation(name, {std::tuple<>()}, function, onModel);
  }
  template <typename Function>
  Check& operation(const std::string& name, Function function) {
    return operation(name, function, function);
  }

  // The latest operation may give this result at any time, and then has no effect.
  template <typename Result>
  Check& may_fail(const Result& result) {
    if (calls_.empty()) detail::refuse("may_fail must follow an operation");
    for (std::size_t call = latest_; call < calls_.size(); call++)
      calls_[call].failure = detail::textOf(result);
    return *this;
  }

  // What the structure holds at the end. It may drain it. Without this, each call is made once
  // more.
  template <typename Function, typename OnModel>
  Check& contents(Function function, OnModel onModel) {
    contents_ = {"", "", detail::bind<Structure>(function, std::tuple<>()),
                 detail::bind<Model>(onModel, std::tuple<>())};
    return *this;
  }
  template <typename Function>
  Check& contents(Function function) {
    return contents(function, function);
  }

  // Clients start from a new structure, and also from one after these calls: {"insert(1)"}. Without
  // any, those are the calls of the first operation.
  Check& prefill(std::initializer_list<std::string> calls) {
    starts_.emplace_back(calls);
    return *this;
  }

  Check& threads(std::size_t most) {
    threads_ = most;
    return *this;
  }
  Check& calls_per_thread(std::size_t most) {
    callsPerThread_ = most;
    return *this;
  }
  Check& contents_only() {
    contentsOnly_ = true;
    return *this;
  }

  void run() {
    if (structure_ == nullptr) detail::refuse("a check can be run only once");
    if constexpr (std::is_default_constructible_v<Model>) {
      if (model_ == nullptr) model_ = std::make_unique<Model>();
    }
    if (model_ == nullptr)
      detail::refuse("the model has no default constructor; pass one to `model`");
    if (starts_.empty()) starts_.push_back(usualStart_);
    std::vector<std::vector<std::size_t>> starts(1);
    for (const std::vector<std::string>& start : starts_) {
      if (!start.empty()) starts.push_back(numbersOf(start));
    }
    search(starts);
    structure_.reset();
  }

 private:
  static constexpr bool kHasModel = !std::is_same_v<Model, detail::NoModel>;

  struct Call {
    std::string text;
    std::string failure;
    std::function<void(Structure&)> onStructure;
    std::function<void(Model&)> onModel;
  };

  [[nodiscard]] std::vector<std::size_t> numbersOf(const std::vector<std::string>& texts) const {
    std::vector<std::size_t> numbers;
    for (const std::string& text : texts) {
      std::size_t number = 0;
      std::string known;
      for (; number < calls_.size() && calls_[number].text != text; number++)
        known += " " + calls_[number].text;
      if (number == calls_.size())
        detail::refuse("prefill names `" + text + "`, but the calls are" + known);
      numbers.push_back(number);
    }
    return numbers;
  }

  static void perform(void* context, std::size_t number, std::size_t onModel) noexcept {
    const Check& check = *static_cast<Check*>(context);
    const Call& call = number < check.calls_.size() ? check.calls_[number] : check.contents_;
    onModel != 0 ? call.onModel(*check.model_) : call.onStructure(*check.structure_);
  }

#ifdef __HEDDLE__
  void search(const std::vector<std::vector<std::size_t>>& starts) {
    std::vector<heddle_lin_call> calls;
    for (const Call& call : calls_) {
      calls.push_back(
          {{call.text.data(), call.text.size()}, {call.failure.data(), call.failure.size()}});
    }
    std::vector<heddle_lin_start> lists;
    for (const std::vector<std::size_t>& start : starts)
      lists.push_back({start.data(), start.size()});
    // The execution ends there, so nothing sees the pointer dangle.
    const auto destroy = [](void* context) {
      delete static_cast<Check*>(context)->structure_.get();
    };
    const heddle_lin_check check{HEDDLE_LIN_VERSION,
                                 threads_,
                                 callsPerThread_,
                                 calls.data(),
                                 calls.size(),
                                 lists.data(),
                                 lists.size(),
                                 kHasModel,
                                 contents_.onStructure != nullptr,
                                 contentsOnly_,
                                 this,
                                 perform,
                                 destroy};
    __heddle_lin_check(&check);
  }
#else
  void search(const std::vector<std::vector<std::size_t>>& /*starts*/) {
    const auto resultOf = [this](std::size_t number, bool onModel) {
      detail::written.clear();
      perform(this, number, onModel);
      return detail::written;
    };
    for (std::size_t number = 0; number < calls_.size(); number++) {
      const std::string result = resultOf(number, false);
      if (!kHasModel || (!result.empty() && result == calls_[number].failure)) continue;
      const std::string expected = resultOf(number, true);
      if (result != expected && !contentsOnly_)
        detail::refuse(calls_[number].text + " returns " + result + ", and on the model " +
                       expected);
    }
  }
#endif

  std::unique_ptr<Structure> structure_;
  std::unique_ptr<Model> model_;
  std::vector<Call> calls_;
  std::size_t latest_ = 0;  // the first call of the latest operation
  Call contents_;
  std::vector<std::string> usualStart_;
  std::vector<std::vector<std::string>> starts_;
  std::size_t threads_ = 2;
  std::size_t callsPerThread_ = 2;
  bool contentsOnly_ = false;
};

}  // namespace heddle::lin

#endif
