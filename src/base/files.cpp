#include "base/files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <system_error>

namespace heddle {
namespace {

int required(int result, const char* failure) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), failure);
  return result;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string Descriptor::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(number_);
}

std::string Descriptor::keepAcrossExec() const {
  fcntl(number_, F_SETFD, 0);
  return "/proc/self/fd/" + std::to_string(number_);
}

Pipe makePipe(int flags) {
  std::array<int, 2> ends{};
  required(pipe2(ends.data(), O_CLOEXEC | flags), "cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> makeSocketPair() {
  std::array<int, 2> ends{};
  required(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "cannot make a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor makeMemoryFile() {
  return Descriptor(required(memfd_create("heddle", MFD_CLOEXEC), "cannot make a file in memory"));
}

bool readToEnd(const Descriptor& file, std::string& text) {
  std::array<char, 16384> buffer{};
  for (;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.number(), buffer.data(), buffer.size()));
    if (count <= 0) return count == 0 || errno != EAGAIN;
    text.append(buffer.data(), count);
  }
}

std::string readFile(const std::filesystem::path& path) {
  std::string text;
  readToEnd(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)), text);
  return text;
}

void writeFile(const std::filesystem::path& path, std::string_view text, std::ios::openmode mode) {
  std::ofstream file(path, mode);
  if (file << text << std::flush) return;
  const std::error_code cause(errno, std::generic_category());
  throw std::system_error(cause, "cannot write `" + path.string() + "`");
}

}  // namespace heddle
