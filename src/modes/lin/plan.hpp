// One check of a data structure: its operations, its clients and how they are judged.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyses/clients.hpp"
#include "analyses/collection.hpp"
#include "modes/lin/adapter_abi.hpp"
#include "runtime/core/evidence.hpp"

namespace heddle::runtime::lin {

using analyses::Client;

// An adapter's operations.
constexpr std::uint16_t kInsert = 0;
constexpr std::uint16_t kDelete = 1;

struct Plan {
  struct Operation {
    std::string text;     // an adapter's is only its name
    std::string failure;  // the result with which it may fail spuriously; empty if it may not
  };

  std::vector<Operation> operations;
  std::vector<Client> clients;
  std::optional<abi::AdapterShape> adapter;
  std::optional<analyses::Collection::Kind> spec;
  bool hasModel = false;  // which is then the reference, in place of the structure itself
  bool contentsOnly = false;
  std::size_t mostShuffledIds = 0;  // see assignIds
  CallStack caller;

  // "insert(1)".
  [[nodiscard]] std::string textOf(const Client::Call& call) const {
    const std::string& text = operations[call.operation].text;
    if (!adapter) return text;
    return text + "(" + (call.operation == kInsert ? std::to_string(call.id) : "") + ")";
  }
};

// What the calls of one run gave.
struct Observation {
  std::vector<std::string> results;  // by call; empty for one that gives nothing
  std::string contents;
  // An adapter's contents once more: a bit for each id, and what dump_structure returned.
  std::uint64_t held = 0;
  std::int64_t count = 0;
};

}  // namespace heddle::runtime::lin
