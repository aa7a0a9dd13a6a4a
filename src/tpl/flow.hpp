// Static analysis of a TPL program: what each thread may still access, and which values can matter.
//
// The search of states sets dead registers and unobserved locations to 0, so that they tell no two
// states apart (live variable reduction: Bozga, Fernandez and Ghirvu, SAS 1999). That is sound as
// long as these sets err towards `live` and `observed`.
#pragma once

#include "tpl/source.hpp"

namespace heddle::tpl {

// A set of locations in which two may share a bit, for tests that may err towards an overlap.
using Mask = std::uint32_t;

constexpr Mask maskOf(std::uint32_t location) { return Mask{1} << (location % 32); }

struct Touches {
  Mask reads = 0;
  Mask writes = 0;

  void add(const Operation& access) {
    (mayWrite(access.opcode) ? writes : reads) |= maskOf(access.location);
  }
  Touches& operator|=(Touches other) {
    reads |= other.reads;
    writes |= other.writes;
    return *this;
  }
  [[nodiscard]] Mask all() const { return reads | writes; }
  [[nodiscard]] bool conflictsWith(Touches other) const {
    return ((writes & other.all()) | (reads & other.writes)) != 0;
  }
  bool operator==(const Touches&) const = default;
};

struct Footprint {
  LocationSet reads;   // with an access that may complete without writing
  LocationSet writes;  // with any access that may write
  LocationSet stores;  // with one that does not read
};

struct ThreadFlow {
  Footprint own;
  Footprint others;  // of all other threads together
  // These three are by instruction, and hold just before it runs.
  std::vector<RegisterSet> live;  // whose values can still make a difference
  std::vector<RegisterSet> used;  // whose values may still be mentioned, to whatever end
  std::vector<Touches> future;
  std::vector<Mask> origins;  // by register: the locations that its values may derive from
};

struct Flow {
  explicit Flow(const Source& source);

  std::vector<ThreadFlow> threads;
  LocationSet observed;   // whose values can make a difference
  LocationSet contested;  // where a stale access or a race is conceivable
};

}  // namespace heddle::tpl
