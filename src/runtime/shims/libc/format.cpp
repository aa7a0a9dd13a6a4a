// glibc does the formatting. This file only finds the arguments that are pointers to follow.
#include "runtime/shims/libc/format.hpp"

#include <printf.h>

#include <array>
#include <cctype>
#include <cstdio>
#include <cstring>
#include <string>

#include "runtime/shims/libc/locale.hpp"
#include "runtime/shims/libc/native.hpp"
#include "runtime/shims/libc/overlap.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kMaxArguments = 128;

union Argument {
  int integer;
  void* pointer;
};
using Arguments = std::array<Argument, kMaxArguments>;

// Positional conversions may name arguments in any order, so all are fetched first.
void fetchArguments(const char* format, va_list source, Arguments& values) {
  std::array<int, kMaxArguments> types{};
  const std::size_t count = parse_printf_format(format, types.size(), types.data());
  if (count > types.size()) unsupported("a format with more than 128 arguments");
  va_list list;
  va_copy(list, source);
  for (std::size_t i = 0; i < count; ++i) {
    const int type = types[i] & ~PA_FLAG_MASK;
    if (types[i] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
      [[maybe_unused]] const long double skipped = va_arg(list, long double);
    } else if (type == PA_DOUBLE || type == PA_FLOAT) {
      [[maybe_unused]] const double skipped = va_arg(list, double);
    } else if (types[i] == PA_INT) {
      values[i].integer = va_arg(list, int);
    } else {
      values[i].pointer = va_arg(list, void*);  // every other type takes one such slot
    }
  }
  va_end(list);
}

// Walks a format, declaring the accesses of each conversion.
class ConversionWalker {
 public:
  ConversionWalker(const char* format, const Arguments& values, bool isKept, Address target)
      : next_(format), values_(values), isKept_(isKept), target_(target) {}

  void declareAll() {
    while ((next_ = std::strchr(next_, '%')) != nullptr) {
      ++next_;
      declareConversion();
    }
  }

  // The program's errno, if the format prints it.
  [[nodiscard]] int errorNumber() const { return errorNumber_; }

  // How many bytes the target can take before it reaches a string that is printed.
  [[nodiscard]] std::uint64_t room() const { return room_; }

 private:
  void useNarrowText(const char* text, std::size_t precision) {
    const std::size_t size = std::min(useText(text, precision).size() + 1, precision);
    if (size != 0 && addressOf(text) + size > target_)
      room_ = std::min(room_, std::max(addressOf(text), target_) - target_);
  }

  std::size_t number() {
    std::size_t value = 0;
    while (std::isdigit(static_cast<unsigned char>(*next_)) != 0) {
      value = value * 10 + (*next_++ - '0');
    }
    return value;
  }

  // The N of `N$`, or 0.
  std::size_t position() {
    const char* start = next_;
    const std::size_t value = number();
    if (value != 0 && accept('$')) return value;
    next_ = start;
    return 0;
  }

  bool accept(char c) {
    if (*next_ != c) return false;
    ++next_;
    return true;
  }

  Argument take(std::size_t place) {
    const std::size_t index = place != 0 ? place - 1 : taken_++;
    if (index >= values_.size()) unsupported("a format with more than 128 arguments");
    return values_[index];
  }

  // A width or a precision. A negative one counts as absent.
  std::size_t amount() {
    if (!accept('*')) return number();
    const int value = take(position()).integer;
    return value < 0 ? kNoLimit : value;
  }

  std::size_t integerSize() {
    if (accept('h')) return accept('h') ? sizeof(char) : sizeof(short);
    const std::size_t letters = std::strspn(next_, "lLqjzZt");
    next_ += letters;
    return letters != 0 ? sizeof(long) : sizeof(int);
  }

  void declareConversion() {
    const std::size_t place = position();
    next_ += std::strspn(next_, "-+ #0'I");
    amount();
    const std::size_t precision = accept('.') ? amount() : kNoLimit;
    const std::size_t size = integerSize();
    const char conversion = *next_;
    if (conversion == '\0') return;
    ++next_;
    if (conversion == 'm') errorNumber_ = load(errnoLocation());
    if (std::strchr("diouxXbBeEfFgGaAcCsSpn", conversion) == nullptr) return;

    const Argument value = take(place);
    const bool isWord = size == sizeof(long) && std::strchr("diouxX", conversion) != nullptr;
    if (isKept_ && (conversion == 'p' || isWord)) __heddle_hash_address(addressOf(value.pointer));
    if (conversion == 'n') {
      willWrite(value.pointer, size);
    } else if ((conversion == 's' || conversion == 'S') && value.pointer != nullptr) {
      if (conversion == 'S' || size == sizeof(long)) {
        useText(static_cast<const wchar_t*>(value.pointer), precision);
      } else {
        useNarrowText(static_cast<const char*>(value.pointer), precision);
      }
    }
  }

  const char* next_;
  const Arguments& values_;
  bool isKept_;
  Address target_;
  std::uint64_t room_ = kNoLimit;
  std::size_t taken_ = 0;
  int errorNumber_ = 0;
};

int formatInto(const RunList<char>& buffer, const char* format, va_list source, int errorNumber) {
  va_list list;
  va_copy(list, source);
  errno = errorNumber;
  const int length = std::vsnprintf(buffer.begin(), buffer.size(), format, list);
  va_end(list);
  return length;
}

const PerThread<RunList<char>> buffers;

}  // namespace

std::optional<std::string_view> formatText(const char* format, va_list arguments, bool isKept,
                                           Target target) {
  const std::string_view whole = useText(format);
  if (whole.find('%') == std::string_view::npos) return whole;

  useLocale();
  Arguments values;
  fetchArguments(format, arguments, values);
  ConversionWalker walker(format, values, isKept, addressOf(target.begin));
  walker.declareAll();

  constexpr std::size_t kUsualLength = 256;
  RunList<char>& buffer = *buffers;
  buffer.resize(kUsualLength);
  const int length = formatInto(buffer, format, arguments, walker.errorNumber());
  if (length < 0) {
    failWithErrno(errno);
    return std::nullopt;
  }
  if (static_cast<std::size_t>(length) >= buffer.size()) {
    buffer.resize(std::size_t{1} + length);
    formatInto(buffer, format, arguments, walker.errorNumber());
  }
  const std::size_t written = std::min(std::size_t{1} + length, target.capacity);
  if (written > walker.room() && accessibleBytes(target.begin, written) == written) reportOverlap();
  return std::string_view(buffer.begin(), length);
}

}  // namespace heddle::runtime
