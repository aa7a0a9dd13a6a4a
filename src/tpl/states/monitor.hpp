// Follows a sequentially consistent run, and tells when weak memory could depart from it.
//
// This is the monitor of Margalit and Lahav, "Verifying Observational Robustness against a
// C11-style Memory Model" (POPL 2021). With every access releasing and acquiring, it is that of
// their "Robustness against Release/Acquire Semantics" (PLDI 2019).
//
// A state has three parts, all of bits:
//   - for each thread, for the accesses of each location and for its newest write: the locations
//     whose newest writes come before that in every equivalent interleaving;
//   - views, of threads and of newest writes. A view has a token for each kind of stale write that
//     its owner may still read, or may still overwrite, and for each plain access that does not
//     happen before its owner;
//   - the registers that are tainted by a load that may have been stale.
//
// Invariant: a state with more bits has a fault in any run in which one with fewer has.
#pragma once

#include "tpl/flow.hpp"
#include "tpl/question.hpp"
#include "tpl/step.hpp"

namespace heddle::tpl {

// The bits of one location never depend on those of another, unless a stale load of that other is
// excused. So a monitor may leave locations out.
struct Watch {
  LocationSet locations;
  LocationSet excused;  // a stale load of these only taints its register
  // By location. Other values are not told apart, which may raise a false alarm in a step that
  // expects one.
  std::vector<ValueSet> tracked;

  // All that the question needs, with no false alarm.
  [[nodiscard]] static Watch whole(const Source& source, Question question);
};

class Monitor {
 public:
  using State = std::span<std::uint8_t>;

  Monitor(const Source& source, const Flow& flow, Question question, Watch watch);

  // In bytes, and a multiple of 8. The first state is all zeros.
  [[nodiscard]] std::size_t size() const { return kept_.size(); }
  [[nodiscard]] Fault apply(State state, const Step& step) const;
  [[nodiscard]] RegisterSet taintedOf(State state, std::uint32_t thread) const;

  // Clears bits that can never lead to a fault.
  void forget(State state) const;
  [[nodiscard]] bool tracksValuesOf(const Step& step) const;

 private:
  using Row = std::span<std::uint8_t>;

  // An atomic location has a token for reading each tracked value and one for the rest, and then as
  // many for overwriting. A plain one has a token for each thread.
  struct Column {
    std::uint32_t index = kNone;  // among those watched
    std::uint32_t firstToken = 0;
    std::uint32_t tokens = 0;

    [[nodiscard]] std::uint32_t values() const { return tokens / 2; }
  };

  enum Order : std::uint8_t { kOfThread, kOfAccesses, kOfNewestWrite };
  enum View : std::uint8_t { kCurrent, kAcquired, kReleased, kPublished };

  [[nodiscard]] Row order(State state, Order kind, std::uint32_t owner) const;
  [[nodiscard]] Row view(State state, View kind, std::uint32_t owner) const;
  [[nodiscard]] Row taints(State state, std::uint32_t thread) const;
  [[nodiscard]] std::uint32_t readToken(std::uint32_t location, std::size_t value) const;

  void findWhatMatters();
  [[nodiscard]] Fault access(State state, const Step& step, bool& isExcused) const;
  [[nodiscard]] bool mayBeStale(State state, const Step& step) const;
  void updateOrder(State state, const Step& step, std::uint32_t location) const;
  void updateViews(State state, const Step& step, const Operation& operation) const;
  [[nodiscard]] bool races(State state, std::uint32_t thread, const Operation& operation) const;
  void age(State state, std::uint32_t thread, std::uint32_t token) const;

  const Source& source_;
  const Flow& flow_;
  bool alwaysSynchronises_;
  Watch watch_;
  std::uint32_t threads_;
  std::uint32_t locations_;
  std::vector<Column> columns_;  // by location
  std::size_t orderBytes_ = 0;   // these three are of one row
  std::size_t viewBytes_ = 0;
  std::size_t taintBytes_ = 0;
  std::vector<std::uint8_t> kept_;       // a mask of the rows that some step looks at
  std::vector<std::uint8_t> dangerous_;  // by thread, a view with the tokens that it could fault on
};

}  // namespace heddle::tpl
