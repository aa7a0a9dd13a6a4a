#include "runtime/shims/libc/standard_streams.hpp"

#include <unistd.h>
#include <array>
#include "runtime/os/model.hpp"

namespace heddle::runtime {

namespace {

int numberOf(const FILE* stream) {
  if (stream == stdout) return STDOUT_FILENO;
  if (stream == stderr) return STDERR_FILENO;
  if (stream == stdin) return STDIN_FILENO;
  fail(Verdict::Crash, "a stdio function was given something that is not an open stream");
}

// Nothing is buffered, but a buffer that the program gives a stream must outlive its uses.
const RunState<std::array<const char*, 3>> givenBuffers;

}  // namespace

int descriptorOf(const FILE* stream) {
  const int descriptor = numberOf(stream);
  if (givenBuffers.isUsed() && (*givenBuffers)[descriptor] != nullptr)
    readBytes((*givenBuffers)[descriptor], 1);
  return descriptor;
}

void setBuffer(const FILE* stream, const char* buffer) {
  if (buffer != nullptr || givenBuffers.isUsed()) (*givenBuffers)[numberOf(stream)] = buffer;
}

}  // namespace heddle::runtime
