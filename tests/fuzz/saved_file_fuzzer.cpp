// Reads a checkpoint or a resume file, as KIND says, and takes up its work on a random program.
#include <sys/mman.h>
#include <unistd.h>

#include "base/check.hpp"
#include "base/hash.hpp"
#include "engine_run.hpp"
#include "explore/subtree.hpp"
#include "fuzzer.hpp"
#include "generator.hpp"
#include "workers/origin.hpp"
#include "workers/saved_file.hpp"

namespace heddle::fuzz {
namespace {

constexpr auto kKind = workers::SavedFile::Kind::KIND;

// With the right checksum, which no mutation would find.
workers::SavedFile read(std::string bytes) {
  const std::uint64_t hash = hashOf(bytes);
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(hash >> shift);
  static const int kFile = memfd_create("saved", 0);
  HEDDLE_CHECK(ftruncate(kFile, 0) == 0);
  HEDDLE_CHECK(pwrite(kFile, bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size()));
  return workers::readSavedFile("/proc/self/fd/" + std::to_string(kFile), kKind);
}

void takeUp(const Subtree& subtree, std::uint64_t seed) {
  const auto use = [&](Program& program) {
    Search search(program, {.model = static_cast<MemoryModel>(seed % 4), .maxExecutions = 8});
    if (search.enter(subtree) != Search::Entered::Ready) return;
    if (kKind == workers::SavedFile::Kind::Checkpoint) {
      search.visit();
    } else if (search.run().end == SearchResult::End::Bounded) {
      static_cast<void>(search.leave());
    }
  };
  static_cast<void>(oracle::observe(oracle::generate(seed), oracle::drivingFor(seed), use));
}

}  // namespace

void tryInput(std::string_view bytes) {
  constexpr std::uint64_t kPrograms = 64;
  try {
    // Few mutations of a whole file leave its events' lengths right, so an input may also be just
    // a program's seed and a subtree.
    if (bytes.size() > 3 && !bytes.starts_with("HED")) {
      const auto byte = [&](std::size_t index) { return static_cast<std::uint8_t>(bytes[index]); };
      return takeUp({std::string(bytes.substr(3)), byte(1), byte(2)}, byte(0) % kPrograms);
    }
    const workers::SavedFile file = read(std::string(bytes));
    static_cast<void>(workers::findMismatch(file.origin, {.arguments = {"program"}}, kKind));
    for (const workers::Work& work : file.state.left) {
      takeUp(work.subtree, file.origin.program % kPrograms);
    }
  } catch (const workers::FileError&) {
    return;
  } catch (const oracle::Divergence&) {
    return;  // the work is another program's
  } catch (const MalformedBytes&) {
    return;
  }
}

}  // namespace heddle::fuzz
