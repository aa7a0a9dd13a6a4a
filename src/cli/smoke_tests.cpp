#include "cli/smoke_tests.hpp"

#include <fmt/core.h>

#include <fstream>

#include "compile/build.hpp"
#include "compile/process.hpp"
#include "report/json_reader.hpp"

namespace heddle::cli {
namespace {

constexpr const char* kInC = R"(#include <heddle/heddle.h>
#include <pthread.h>
int shared;
void *work(void *unused) { shared++; return unused; }
int main(void) { pthread_t t; pthread_create(&t, 0, work, 0); work(0); pthread_join(t, 0); }
)";

constexpr const char* kInCxx = R"(#include <cstdlib>
#include <thread>
int shared;
int main() { std::thread t([] { shared++; }); shared++; t.join(); }
)";

constexpr const char* kInRust = R"(static mut SHARED: i32 = 0;
fn work() { unsafe { SHARED += 1 } }
fn main() { let t = std::thread::spawn(work); work(); t.join().unwrap(); }
)";

}  // namespace

std::string runSmokeTest(const std::string& extension, const std::filesystem::path& scratch) {
  const std::filesystem::path source = scratch / ("smoke_test" + extension);
  std::ofstream(source) << (extension == ".c" ? kInC : extension == ".cpp" ? kInCxx : kInRust);
  const compile::Finished check = compile::run(
      {std::filesystem::read_symlink("/proc/self/exe"), "check", source, "-j1", "--format=json"});
  report::Result result;
  try {
    result = report::fromJson(check.output);
  } catch (const std::runtime_error&) {
    throw compile::BuildError("a test program gave no verdict:\n" + check.output);
  }
  if (result.verdict == Verdict::Race) return "a test program's race was found";
  if (result.verdict == Verdict::Error) throw compile::BuildError(result.findings.at(0).message);
  throw compile::BuildError(
      fmt::format("a test program with a race gave `{}`{}", nameOf(result.verdict),
                  result.findings.empty() ? "" : ": " + result.findings[0].message));
}

}  // namespace heddle::cli
