// Puts a client, and what is wrong with its history, into words.
#pragma once

#include "modes/lin/explanations.hpp"

namespace heddle::runtime::lin {

struct Accusation {
  Verdict verdict = Verdict::NotLinearizable;
  std::string message;
  std::vector<ClientTrace::Order> orders;
  std::vector<std::string> why;
  std::string help;
};

// No order of the calls that respects `orders` explains what the client saw.
[[nodiscard]] Accusation accuse(const Inquiry& inquiry, const Observation& seen,
                                std::span<const analyses::CallSpan> spans,
                                const analyses::CallOrders& orders);

[[nodiscard]] ClientTrace describeClient(const ClientRun& run, const Accusation* accusation);

// The other calls, numbered from 0.
[[nodiscard]] Sequence withoutSetUp(const Client& client, const Sequence& sequence);

}  // namespace heddle::runtime::lin
