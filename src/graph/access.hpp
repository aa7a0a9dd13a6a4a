// The vocabulary of atomic accesses: orders, updates and conditions.
#pragma once

#include <cstdint>

namespace heddle {

// Wide enough for a double-word atomic. Narrower values are zero-extended.
__extension__ using Value = unsigned __int128;

enum class Order : std::uint8_t { Plain, Relaxed, Acquire, Release, AcqRel, SeqCst };

constexpr bool acquires(Order order) {
  return order == Order::Acquire || order == Order::AcqRel || order == Order::SeqCst;
}
constexpr bool releases(Order order) {
  return order == Order::Release || order == Order::AcqRel || order == Order::SeqCst;
}

// What a read-modify-write does with the value that it read.
enum class Update : std::uint8_t {
  None,  // a load
  Exchange,
  Add,
  Subtract,
  And,
  Nand,
  Or,
  Xor,
  SignedMax,
  SignedMin,
  UnsignedMax,
  UnsignedMin,
  FloatAdd,  // the four float updates need a size of 4 or 8 bytes
  FloatSubtract,
  FloatMax,
  FloatMin,
  // (old + addend) % modulus, as in C. The operand has the modulus above a signed 32-bit addend.
  AddModulo,
};

// Whether what it writes depends on what it read.
constexpr bool usesOldValue(Update update) {
  return update != Update::None && update != Update::Exchange;
}

// A test of the value read against a constant. Below is unsigned.
enum class Test : std::uint8_t { Always, Equal, NotEqual, Below };

constexpr bool holds(Test test, Value value, Value constant) {
  switch (test) {
    case Test::Always:
      return true;
    case Test::Equal:
      return value == constant;
    case Test::NotEqual:
      return value != constant;
    case Test::Below:
      return value < constant;
  }
  return true;
}

constexpr Value truncate(Value value, unsigned size) {
  return size >= sizeof(Value) ? value : value & ((Value{1} << (8 * size)) - 1);
}

[[nodiscard]] Value applyUpdate(Update update, Value old, Value operand, unsigned size);

}  // namespace heddle
