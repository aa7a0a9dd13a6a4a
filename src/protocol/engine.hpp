// A protocol's search as worker processes and MPI ranks drive it. It halts at the first failure.
#pragma once

#include "protocol/search.hpp"
#include "workers/engine.hpp"

namespace heddle::protocol {

class Engine final : public workers::Engine, workers::Knowledge {
 public:
  explicit Engine(Search& search) : search_(search) {}

  workers::Knowledge& knowledge() override { return *this; }
  Explorer& search() override { return search_; }
  RunEnd sample(std::uint64_t seed, std::uint64_t number) override {
    return search_.sample(seed, number);
  }
  std::string encodeHalted(bool /*isSample*/) override { return search_.encodeGraph(); }

 private:
  // Trouble that shows while a worker lists the rest of its work halts nothing, so it goes to the
  // coordinator, and into the resume file, as a note.
  [[nodiscard]] std::string notes() const override {
    return search_.trouble() ? toBytes(*search_.trouble()) : "";
  }
  void addNotes(const std::string& notes) override {
    if (notes.empty() || search_.trouble()) return;
    search_.machine().processTable().trouble = fromBytes<Problem>(notes);
  }
  [[nodiscard]] std::string haltReason() const override {
    return toBytes(search_.trouble().value_or(search_.problem()));
  }

  Search& search_;
};

}  // namespace heddle::protocol
