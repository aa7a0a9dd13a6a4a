// The long comparisons of the protocol library.
#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "campaign.hpp"
#include "raft_counts.hpp"

namespace heddle::protocol::testing {
namespace {

using Json = nlohmann::json;

constexpr const char* kUsage =
    "usage: heddle-protocol-oracle --count N [SEED]   random programs, against the simulator\n"
    "       heddle-protocol-oracle --raft             every known count of the Raft example\n"
    "       heddle-protocol-oracle --cases FILE       programs and their counts, in JSON\n";

std::vector<Op> opsIn(const Json& list, std::optional<Delivery> forced) {
  std::vector<Op> ops;
  for (const Json& json : list) {
    const std::string kind = json.at("op");
    Op& op = ops.emplace_back();
    if (kind == "send") {
      op = {.value = json.at("value"),
            .to = json.at("to"),
            .delivery = forced.value_or(deliveryNamed(json.at("model").get<std::string>()))};
    } else if (kind == "nondet") {
      op = {.kind = Op::Kind::Choose, .value = json.at("n")};
    } else if (kind == "if") {
      op = {.kind = Op::Kind::If,
            .value = json.at("eq"),
            .then = opsIn(json.at("then"), forced),
            .otherwise = opsIn(json.at("else"), forced)};
    } else {
      op = {.kind = Op::Kind::Receive, .accepted = 0, .mayTimeOut = kind == "recv_timeout"};
      for (const int value : json.at("accept")) op.accepted |= 1ULL << value;
    }
  }
  return ops;
}

int checkCases(const std::string& path) {
  int checks = 0;
  int wrong = 0;
  const Json file = Json::parse(std::ifstream(path));
  for (const Json& program : file.at("cases")) {
    const auto check = [&](const Json& counts, std::optional<Delivery> forced) {
      Script script;
      for (const Json& ops : program.at("procs")) script.actors.push_back({opsIn(ops, forced)});
      const std::string fault = checkCounts(script, {counts.at("full"), counts.at("blocked")});
      checks++;
      wrong += fault.empty() ? 0 : 1;
      if (!fault.empty()) fmt::print("{}: {}\n{}", program.at("id").dump(), fault, toText(script));
    };
    check(program, std::nullopt);
    for (const auto& entry : program.at("uniform").items()) {
      check(entry.value(), deliveryNamed(entry.key()));
    }
  }
  fmt::print("{} of {} counts agree\n", checks - wrong, checks);
  return wrong == 0 && checks > 0 ? 0 : 1;
}

int checkAllRaft() {
  int wrong = 0;
  for (const RaftCounts& row : kRaftCounts) {
    const std::string fault = checkRaft(row);
    wrong += fault.empty() ? 0 : 1;
    fmt::print("{} nodes, {} terms, {} ticks: {}\n", row.parameters.nodes, row.parameters.terms,
               row.parameters.ticks, fault.empty() ? "agrees" : fault);
  }
  return wrong == 0 ? 0 : 1;
}

int checkRandom(std::uint64_t count, std::uint64_t seed) {
  const Campaign campaign = compareRandomPrograms(seed, count);
  fmt::print(
      "{} programs with {} executions agree: {} with faults, {} with a monitor, {} with symmetry "
      "({} "
      "reduced); {} more were too large\n{}",
      campaign.programs, campaign.executions, campaign.withFaults, campaign.withMonitor,
      campaign.withSymmetry, campaign.reduced, campaign.tooLarge, campaign.disagreement);
  return campaign.disagreement.empty() ? 0 : 1;
}

int dispatch(const std::vector<std::string>& words) {
  if (words.size() == 1 && words[0] == "--raft") return checkAllRaft();
  if (words.size() == 2 && words[0] == "--cases") return checkCases(words[1]);
  if ((words.size() == 2 || words.size() == 3) && words[0] == "--count") {
    return checkRandom(std::stoull(words[1]), words.size() == 3 ? std::stoull(words[2]) : 1);
  }
  throw std::invalid_argument("unknown arguments");
}

}  // namespace
}  // namespace heddle::protocol::testing

int main(int argc, char** argv) try {
  return heddle::protocol::testing::dispatch({argv + 1, argv + argc});
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n{}", error.what(), heddle::protocol::testing::kUsage);
  return 2;
}
