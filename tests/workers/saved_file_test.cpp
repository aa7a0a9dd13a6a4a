#include "workers/saved_file.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include "base/hash.hpp"

namespace heddle::workers {
namespace {

constexpr SavedFile::Kind kKind = SavedFile::Kind::Checkpoint;
constexpr const char* kVersion1 = FOLDER "/version1.checkpoint";

std::string refusalOf(const std::string& bytes) {
  const std::string path = testing::TempDir() + "heddle-" + std::to_string(getpid());
  std::ofstream(path, std::ios::binary) << bytes;
  std::string refusal;
  try {
    static_cast<void>(readSavedFile(path, kKind));
  } catch (const FileError& error) {
    refusal = error.what();
  }
  unlink(path.c_str());
  return refusal;
}

std::string withChecksum(std::string bytes) {
  const std::uint64_t hash = hashOf(bytes);
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(hash >> shift);
  return bytes;
}

// Never make that file again: it stands for those that users have.
TEST(SavedFile, OfTheFirstVersionOpens) {
  const SavedFile file = readSavedFile(kVersion1, kKind);
  EXPECT_EQ(file.origin.arguments, std::vector<std::string>{"stale"});
  EXPECT_EQ(file.origin.settings, "model=tso\n");
  EXPECT_EQ(file.origin.program, 0x0123'4567'89ab'cdefU);
  EXPECT_EQ(file.state.done.executions, 300U);

  // One thread stores, and another reads the initial value all the same.
  Graph graph(2, false);
  graph.declare(LocationId{0}, 0);
  Rebuilder rebuilder(file.state.left.at(0).subtree.events, 2);
  const Action store{.operand = 1, .location = LocationId{0}, .kind = Kind::Store};
  ASSERT_NE(rebuilder.append(graph, ThreadId{0}, store), nullptr);
  ASSERT_NE(rebuilder.append(graph, ThreadId{1}, {.location = LocationId{0}}), nullptr);
  EXPECT_TRUE(rebuilder.isDone());
  EXPECT_EQ(graph.last().source, kInitial);
  EXPECT_TRUE(graph.last().expanded);
}

TEST(SavedFile, IsRefusedIfCutOrAlteredAnywhere) {
  const std::string whole = readWholeFile(kVersion1);
  ASSERT_EQ(refusalOf(whole), "");
  for (std::size_t index = 1; index < whole.size(); index++) {
    EXPECT_NE(refusalOf(whole.substr(0, index)).find("cut short"), std::string::npos) << index;
    std::string altered = whole;
    altered[index] ^= 1;
    EXPECT_NE(refusalOf(altered), "") << index;
  }
}

TEST(SavedFile, OfALaterVersionIsRefusedButANewSectionIsSkipped) {
  constexpr std::size_t kVersionAt = 8;
  std::string bytes = readWholeFile(kVersion1);
  bytes.resize(bytes.size() - 8);
  bytes[kVersionAt + 1]++;
  EXPECT_NE(refusalOf(withChecksum(bytes)).find("malformed"), std::string::npos);
  bytes += toBytes(std::string("new")) + toBytes(std::string("section"));
  EXPECT_EQ(refusalOf(withChecksum(bytes)), "");
  bytes[kVersionAt] = 100;
  EXPECT_NE(refusalOf(withChecksum(bytes)).find("needs a newer Heddle"), std::string::npos);
}

}  // namespace
}  // namespace heddle::workers
