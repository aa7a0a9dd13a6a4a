// Compares Heddle's verdicts and outcomes on programs that wait with those of a search of states.
//
//   heddle-loop-oracle HEDDLE COUNT [FIRST_SEED]
#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>

#include "program.hpp"

namespace {

namespace fs = std::filesystem;
using namespace heddle::oracle::loops;  // NOLINT(google-build-using-namespace)

// Enough to make light of the compiler's start-up time.
constexpr std::size_t kProgramsPerFile = 250;
// A search that is cut off is no disagreement, but only so many in a hundred may be.
constexpr int kMostExecutions = 20'000;
constexpr std::size_t kMostPercentCut = 5;

struct Sample {
  std::uint64_t seed;
  std::string text;
  bool hangs;
};

std::string outputOf(const std::string& command) {
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  if (pipe == nullptr) throw std::runtime_error("cannot run " + command);
  std::string output;
  std::array<char, 4096> buffer{};
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), pipe))
    output.append(buffer.data(), size);
  pclose(pipe);
  return output;
}

std::vector<Sample> nextSamples(std::uint64_t& seed, std::size_t count) {
  std::vector<Sample> samples;
  for (; samples.size() < count; seed++) {
    const Program program = generate(seed);
    const std::optional<Behaviour> behaviour = enumerate(program);
    if (!behaviour || behaviour->outcomes.size() > kMostOutcomes) continue;
    samples.push_back(
        {seed, printAsC(program, samples.size(), behaviour->outcomes), behaviour->hangs});
  }
  return samples;
}

void build(const std::string& heddle, const std::vector<Sample>& samples, const fs::path& program) {
  std::string text = preamble();
  for (const Sample& sample : samples) text += sample.text;
  std::ofstream(program.string() + ".c") << text << printMain(samples.size());
  fs::remove(program);
  const std::string errors =
      outputOf(fmt::format("'{0}' cc -w '{1}.c' -o '{1}' 2>&1", heddle, program.string()));
  if (!fs::exists(program)) throw std::runtime_error(errors);
}

// Every atomic is sequentially consistent, so RC11 gives the same outcomes as SC. Only a failed try
// orders less there.
std::string check(const fs::path& program, std::size_t position, const Sample& sample) {
  const bool isWeak = sample.seed % 2 != 0 && sample.text.find("trylock") == std::string::npos;
  return outputOf(fmt::format(
      "HEDDLE_RUN=check HEDDLE_SYMBOLIZER=false HEDDLE_OPTIONS='--format json -j 1 --no-fix "
      "--no-other-inputs --checkpoint /dev/null --max-executions {} --timeout 2 --model {}' "
      "'{}' {} 2>&1",
      kMostExecutions, isWeak ? "rc11" : "sc", program.string(), position));
}

std::string verdictIn(const std::string& json) {
  for (const char* verdict : {"ok", "livelock", "deadlock", "incomplete"}) {
    if (json.find(fmt::format(R"("verdict":"{}")", verdict)) != std::string::npos) return verdict;
  }
  return "other";
}

int compare(const std::string& heddle, std::size_t count, std::uint64_t seed,
            const fs::path& program) {
  std::map<std::string, std::size_t> verdicts;
  std::size_t disagreements = 0;
  for (std::size_t done = 0; done < count; done += kProgramsPerFile) {
    const std::vector<Sample> samples = nextSamples(seed, std::min(kProgramsPerFile, count - done));
    build(heddle, samples, program);
    for (std::size_t position = 0; position < samples.size(); position++) {
      const Sample& sample = samples[position];
      const std::string output = check(program, position, sample);
      const std::string verdict = verdictIn(output);
      verdicts[verdict]++;
      if (verdict == "incomplete") {
        fmt::print("// seed {} is incomplete: {:.300}\n", sample.seed, output);
      } else if (sample.hangs ? !verdict.ends_with("lock") : verdict != "ok") {
        disagreements++;
        fmt::print("// seed {} should {}: {:.300}\n{}\n", sample.seed,
                   sample.hangs ? "hang" : "be ok", output, sample.text);
      }
    }
  }
  for (const auto& [verdict, times] : verdicts) fmt::print("{} {}, ", times, verdict);
  fmt::print("{} disagreements\n", disagreements);
  return disagreements == 0 && verdicts["incomplete"] * 100 <= kMostPercentCut * count ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::span arguments(argv, argc);
  if (argc < 3) throw std::runtime_error("usage: heddle-loop-oracle HEDDLE COUNT [FIRST_SEED]");
  std::string folder = fs::temp_directory_path() / "heddle-loops-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
  const int status =
      compare(arguments[1], std::stoull(arguments[2]), argc > 3 ? std::stoull(arguments[3]) : 0,
              fs::path(folder) / "programs");
  fs::remove_all(folder);
  return status;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
