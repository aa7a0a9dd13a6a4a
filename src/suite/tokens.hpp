// Shares out the cores that no test is using, as make's jobserver does: each is a byte in a pipe.
// A large test takes one for each further worker, and puts them back when it ends. A test that is
// killed loses its bytes, which only leaves fewer cores for the others.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <charconv>
#include <string>

#include "base/files.hpp"

namespace heddle::suite {

class Tokens {
 public:
  // For Settings::tokenPipe.
  [[nodiscard]] std::string path() const { return pipe_.reader.path(); }
  // The process of the suite whose `path` this is, or 0.
  [[nodiscard]] static pid_t ownerOf(std::string_view path) {
    constexpr std::string_view kFolder = "/proc/";
    pid_t owner = 0;
    if (path.starts_with(kFolder))
      std::from_chars(path.begin() + kFolder.size(), path.end(), owner);
    return owner;
  }

  // `cores` is the total, over all calls, of the cores that no test will start on any more.
  void release(std::size_t cores) {
    while (released_ < cores && write(pipe_.writer.number(), "+", 1) == 1) released_++;
  }

 private:
  Pipe pipe_ = makePipe(O_NONBLOCK);
  std::size_t released_ = 0;
};

}  // namespace heddle::suite
