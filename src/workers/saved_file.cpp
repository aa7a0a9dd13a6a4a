#include "workers/saved_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include "base/hash.hpp"

namespace heddle::workers {
namespace {

constexpr std::string_view kMagic = "HEDDLE\x1a\n";
constexpr std::uint64_t kVersion = 1;
constexpr std::size_t kHashSize = 8;
constexpr std::size_t kMostMiB = 1024;

struct Section {
  std::string name;
  std::string bytes;
};

template <typename File, typename Visitor>
void forEachSection(File& file, const Visitor& visit) {
  visit("kind", file.kind);
  visit("program", file.origin.program);
  visit("engine", file.origin.engine);
  visit("settings", file.origin.settings);
  visit("races", file.origin.races);
  visit("arguments", file.origin.arguments);
  visit("executable", file.origin.executable);
  visit("folder", file.origin.folder);
  visit("recipe", file.origin.recipe);
  visit("races-file", file.origin.racesFile);
  visit("limits", file.origin.limits);
  visit("failure", file.failure);
  visit("left", file.state.left);
  visit("done", file.state.done);
  visit("facts", file.state.refinements);
  visit("notes", file.state.notes);
  visit("partition", file.state.partition);
  visit("whole", file.state.isWhole);
}

const char* nameOf(SavedFile::Kind kind) {
  return kind == SavedFile::Kind::Checkpoint ? "checkpoint" : "resume file";
}

std::string checksumOf(std::string_view bytes) {
  const std::uint64_t hash = hashOf(bytes);
  std::string result;
  for (std::size_t index = 0; index < kHashSize; index++) {
    result += static_cast<char>(hash >> (8 * index));
  }
  return result;
}

std::string encode(const SavedFile& file) {
  std::vector<Section> sections;
  forEachSection(file, [&](const char* name, const auto& value) {
    sections.push_back({name, toBytes(value)});
  });
  const std::string bytes = std::string(kMagic) + toBytes(kVersion) + toBytes(sections);
  return bytes + checksumOf(bytes);
}

SavedFile decode(ByteReader reader) {
  SavedFile file;
  for (const Section& section : reader.next<std::vector<Section>>()) {
    forEachSection(file, [&]<typename T>(const char* name, T& value) {
      if (section.name == name) value = fromBytes<T>(section.bytes);
    });
  }
  return file;
}

[[noreturn]] void failTo(const char* verb, const std::string& path, int cause) {
  throw FileError(fmt::format("cannot {} `{}`: {}", verb, path, std::strerror(cause)));
}

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return fsync(descriptor) == 0;
}

// Renaming onto a link would replace the link.
std::filesystem::path targetOf(const std::string& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  return std::filesystem::absolute(error ? std::filesystem::path(path) : target);
}

}  // namespace

std::string readWholeFile(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) failTo("read", path, errno);
  struct stat status{};
  fstat(descriptor, &status);
  if (static_cast<std::size_t>(status.st_size) > kMostMiB << 20) {
    close(descriptor);
    throw FileError(
        fmt::format("`{}` is larger than {} MiB, the limit for such a file", path, kMostMiB));
  }
  std::string bytes(status.st_size + 1, '\0');
  std::size_t size = 0;
  ssize_t count = 0;
  while ((count = read(descriptor, &bytes[size], bytes.size() - size)) > 0) size += count;
  const int cause = errno;
  close(descriptor);
  if (count < 0) failTo("read", path, cause);
  bytes.resize(size);
  return bytes;
}

SavedFile readSavedFile(const std::string& path, SavedFile::Kind kind) {
  const std::string whole = readWholeFile(path);
  const auto refuse = [&](std::string_view cause) {
    return FileError(fmt::format("`{}` {}", path, cause));
  };
  if (whole.empty()) throw refuse("is empty");
  if (!whole.starts_with(kMagic.substr(0, whole.size()))) {
    throw refuse(fmt::format("is not a {} of Heddle's", nameOf(kind)));
  }
  if (whole.size() <= kMagic.size() + kHashSize) throw refuse("is damaged: it is cut short");
  const std::string_view bytes(whole.data(), whole.size() - kHashSize);
  if (!whole.ends_with(checksumOf(bytes))) {
    throw refuse("is damaged: it is cut short or altered, and does not match its checksum");
  }
  try {
    ByteReader reader(bytes.substr(kMagic.size()));
    if (const auto version = reader.next<std::uint64_t>(); version > kVersion) {
      throw refuse(fmt::format("needs a newer Heddle: it has version {}, and this one reads {}",
                               version, kVersion));
    }
    SavedFile file = decode(reader);
    if (file.kind != kind) {
      throw refuse(fmt::format("is a {}, not a {}", nameOf(file.kind), nameOf(kind)));
    }
    if (kind == SavedFile::Kind::Checkpoint &&
        (file.state.left.size() != 1 || file.origin.arguments.empty())) {
      throw MalformedBytes();
    }
    return file;
  } catch (const MalformedBytes&) {
    throw refuse("is damaged: its sections are malformed");
  }
}

void requireReplaceable(const std::string& path) {
  const std::filesystem::path target = targetOf(path);
  if (access(target.parent_path().c_str(), W_OK | X_OK) != 0) failTo("write", path, errno);
  struct stat status{};
  if (stat(target.c_str(), &status) != 0) {
    if (errno == ENOENT) return;
    failTo("write", path, errno);
  }
  if (S_ISDIR(status.st_mode)) failTo("write", path, EISDIR);
  if (S_ISREG(status.st_mode)) {
    std::array<char, kMagic.size()> start{};
    std::ifstream stream(target, std::ios::binary);
    if (!stream) failTo("read", path, errno);
    stream.read(start.data(), start.size());
    if (kMagic.starts_with({start.data(), static_cast<std::size_t>(stream.gcount())})) return;
  }
  throw FileError(fmt::format("`{}` is not a file of Heddle's, so it is left alone", path));
}

void writeSavedFile(const std::string& path, const SavedFile& file) {
  requireReplaceable(path);
  const std::string bytes = encode(file);
  if (bytes.size() > kMostMiB << 20) failTo("write", path, EFBIG);  // it could not be read again
  const std::filesystem::path target = targetOf(path);
  const std::string draft = fmt::format("{}.{}.part", target.string(), getpid());
  unlink(draft.c_str());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) failTo("write", path, errno);

  const auto previous = std::signal(SIGXFSZ, SIG_IGN);  // a quota is an error like a full disk
  int cause = writeAll(descriptor, bytes) ? 0 : errno;
  std::signal(SIGXFSZ, previous);
  if (close(descriptor) != 0 && cause == 0) cause = errno;
  if (cause == 0 && std::rename(draft.c_str(), target.c_str()) != 0) cause = errno;
  if (cause == 0) return;
  unlink(draft.c_str());
  failTo("write", path, cause);
}

}  // namespace heddle::workers
