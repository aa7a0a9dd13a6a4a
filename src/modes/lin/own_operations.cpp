// A structure whose operations a test has named, through <heddle/lin.hpp> or the `heddle` crate.
#pragma GCC visibility push(default)
#include <heddle/lin_abi.h>
#pragma GCC visibility pop

#include <map>

#include "base/bytes.hpp"
#include "modes/lin/client_run.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/state.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/plain.hpp"

namespace heddle::runtime::lin {
namespace {

class OwnOperations final : public Subject {
 public:
  explicit OwnOperations(const heddle_lin_check& check) : check_(check) {}

  void perform(const Client::Call& call, bool onModel) const override {
    check_.perform(check_.context, call.operation, onModel ? 1 : 0);
  }

  // Without a function for that, the results of every call show the contents. Tests name first the
  // operations that add, so those go last.
  void showContents(const Client& /*client*/, bool onModel) const override {
    if (check_.has_contents != 0)
      return check_.perform(check_.context, check_.call_count, onModel ? 1 : 0);
    for (std::size_t call = check_.call_count; call-- > 0;) {
      writeResult({check_.calls[call].text.bytes, check_.calls[call].text.size});
      const std::size_t empty = writeResult(": ");
      check_.perform(check_.context, call, onModel ? 1 : 0);
      if (writeResult("") == empty) writeResult("done");
      if (call > 0) writeResult(", ");
    }
  }

  void destroy() const override { check_.destroy(check_.context); }

 private:
  const heddle_lin_check& check_;
};

// Runs refer to their plan from snapshots, so none is ever dropped.
const CheckState<std::map<std::string, Plan>> plans;

const Plan& planFor(const heddle_lin_check& check) {
  if (check.version != HEDDLE_LIN_VERSION) {
    throw std::runtime_error("this check was built with the header or crate of another Heddle");
  }
  if (check.call_count == 0) throw std::runtime_error("this check has no operation to call");
  if (check.call_count > UINT16_MAX) throw std::runtime_error("this check has too many arguments");
  const auto narrow = [](std::size_t count) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(count, UINT32_MAX));
  };
  const auto stringOf = [](heddle_lin_text text) {
    return text.size == 0 ? std::string() : std::string(text.bytes, text.size);
  };
  Plan plan{.hasModel = check.has_model != 0,
            .contentsOnly = check.contents_only != 0,
            .caller = unwindCallStack()};
  for (const heddle_lin_call& call : std::span(check.calls, check.call_count)) {
    plan.operations.push_back({stringOf(call.text), stringOf(call.failure)});
  }
  analyses::ClientBounds bounds{narrow(check.threads), narrow(check.calls_per_thread),
                                narrow(check.call_count)};
  for (const heddle_lin_start& start : std::span(check.starts, check.start_count)) {
    bounds.setUps.emplace_back(start.calls, start.calls + start.count);
  }
  const std::string key = toBytes(plan.operations) + toBytes(plan.caller) + toBytes(bounds) +
                          toBytes(plan.hasModel) + toBytes(plan.contentsOnly);
  if (const auto known = plans->find(key); known != plans->end()) return known->second;
  plan.clients = generateClients(bounds);
  return plans->emplace(key, std::move(plan)).first->second;
}

const Plan& planOrFail(const heddle_lin_check& check) {
  std::string problem;
  try {
    return planFor(check);
  } catch (const std::runtime_error& error) {
    problem = error.what();
  }
  fail(Verdict::Error, std::move(problem));
}

}  // namespace
}  // namespace heddle::runtime::lin

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

void __heddle_lin_check(const heddle_lin_check* check) {
  lin::runSomeClient(lin::planOrFail(*check), lin::OwnOperations(*check));
}

void __heddle_lin_write(const char* bytes, size_t size) {
  useBytes(bytes, size);
  lin::writeResult({bytes, size});
}

void __heddle_lin_refuse(const char* bytes, size_t size) {
  fail(heddle::Verdict::Error, {bytes, size});
}
