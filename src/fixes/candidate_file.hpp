// What passes between a search for other memory orders and the checks that it starts.
//
// The file that Settings::candidateFile names holds a Plan. The check appends each Site that it
// meets and that the plan lacks, at once, so that it may be killed at any time. The file lives for
// one check, in memory.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/access.hpp"

namespace heddle::fixes {

enum class Shape : std::uint8_t { Load, Store, Update, CompareExchange, Fence };

struct OrderPair {
  Order order = Order::Relaxed;
  Order failure = Order::Relaxed;  // of a compare-exchange
  bool operator==(const OrderPair&) const = default;
};

// An atomic operation, as it is reached by one call stack with one pair of orders.
struct Site {
  std::uint64_t key = 0;  // the same in each process of one executable
  std::vector<std::uintptr_t> stack;
  Shape shape = Shape::Load;
  OrderPair written;
  bool isAtomic = true;  // or else a plain access that is explored as one
};

struct Plan {
  struct Override {
    std::uint64_t key;
    OrderPair orders;
  };
  std::vector<Override> known;
  bool isAllSeqCst = false;  // even the libraries' operations; otherwise new sites stay as written
};

}  // namespace heddle::fixes
