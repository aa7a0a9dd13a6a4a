// Standard output and error are recorded, and standard input is empty. Output is no change, since a
// program cannot read it back. See stream_locks.hpp for when it makes events.
#include "runtime/shims/libc/streams.hpp"

#include <fmt/format.h>
#include <sys/uio.h>
#include <unistd.h>

#include <climits>
#include <span>

#include "runtime/os/descriptors.hpp"
#include "runtime/shims/libc/native.hpp"
#include "runtime/shims/libc/stream_locks.hpp"
#include "runtime/shims/libc/system.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

void requireStandard(int descriptor) {
  if (descriptor < STDIN_FILENO || descriptor > STDERR_FILENO) {
    unsupported(fmt::format("input or output on file descriptor {}", descriptor));
  }
}

// 1 + the number of events after which each thread first met the end of standard input, or 0.
const PerThread<Step> endsOfInput;

template <typename Visit>
void forEachEarlierEnd(Visit visit) {
  for (const auto& thread : machine.threads) {
    if (!endsOfInput.isUsedBy(thread->id) || !machine.exists(*thread)) continue;
    Step& end = endsOfInput.of(thread->id);
    if (end != 0 && machine.isOrdered(thread->id, end - 1)) visit(end);
  }
}

int endOfInput(FILE* stream) {
  if (isReadable(descriptorOf(stream)) && *endsOfInput == 0) {
    *endsOfInput = machine.step + 1;
    noteChange();
  }
  return EOF;
}

std::size_t writeItems(const void* data, std::size_t size, std::size_t count, FILE* stream) {
  return writeToDescriptor(descriptorOf(stream), data, bytesOf(count, size)) > 0 ? count : 0;
}

int writeText(const char* text, FILE* stream) {
  if (!isWritable(descriptorOf(stream))) return EOF;
  print(useText(text));
  return 1;
}

int writeByte(int character, FILE* stream) {
  if (!isWritable(descriptorOf(stream))) return EOF;
  const char byte = static_cast<char>(character);
  print({&byte, 1});
  return static_cast<unsigned char>(byte);
}

}  // namespace

bool isWritable(int descriptor) {
  requireStandard(descriptor);
  if (descriptor == STDIN_FILENO) failWithErrno(EBADF);
  return descriptor != STDIN_FILENO;
}

bool isReadable(int descriptor) {
  requireStandard(descriptor);
  if (descriptor != STDIN_FILENO) {
    failWithErrno(EBADF);
    return false;
  }
  noteAssumption(report::kEmptyInput);
  return true;
}

int readFromStream(FILE* stream) {
  const StreamLock lock(stream);
  return endOfInput(stream);
}

ssize_t writeToDescriptor(int descriptor, const void* data, std::size_t size) {
  if (isObject(descriptor)) return writeObject(descriptor, data, size);
  if (!isWritable(descriptor)) return -1;
  if (size == 0) return 0;
  useBytes(data, size);
  print({static_cast<const char*>(data), size});
  return static_cast<ssize_t>(size);
}

HEDDLE_MODEL(ssize_t, write)(int descriptor, const void* data, size_t size) {
  return writeToDescriptor(descriptor, data, size);
}

HEDDLE_MODEL(ssize_t, writev)(int descriptor, const iovec* parts, int count) {
  if (count < 0 || count > IOV_MAX) return failWithErrno(EINVAL);
  if (!isWritable(descriptor)) return -1;
  ssize_t total = 0;
  for (const iovec& part : std::span(parts, count)) {
    total += writeToDescriptor(descriptor, load(&part.iov_base), load(&part.iov_len));
  }
  return total;
}

HEDDLE_MODEL(size_t, fwrite)(const void* data, size_t size, size_t count, FILE* stream) {
  const StreamLock lock(stream);
  return writeItems(data, size, count, stream);
}
HEDDLE_MODEL(size_t, fwrite_unlocked)(const void* data, size_t size, size_t count, FILE* stream) {
  useWithoutLock(stream);
  return writeItems(data, size, count, stream);
}

HEDDLE_MODEL(int, fputs)(const char* text, FILE* stream) {
  const StreamLock lock(stream);
  return writeText(text, stream);
}
HEDDLE_MODEL(int, fputs_unlocked)(const char* text, FILE* stream) {
  useWithoutLock(stream);
  return writeText(text, stream);
}

HEDDLE_MODEL(int, puts)(const char* text) {
  const StreamLock lock(stdout);
  const std::string_view line = useText(text);
  print(line);
  print("\n");
  return static_cast<int>(line.size() + 1);
}

HEDDLE_MODEL(int, fputc)(int character, FILE* stream) {
  const StreamLock lock(stream);
  return writeByte(character, stream);
}
HEDDLE_MODEL(int, fputc_unlocked)(int character, FILE* stream) {
  useWithoutLock(stream);
  return writeByte(character, stream);
}
HEDDLE_ALIAS(putc, fputc);
HEDDLE_ALIAS(putc_unlocked, fputc_unlocked);

HEDDLE_MODEL(int, putchar)(int character) { return model_fputc(character, stdout); }
HEDDLE_MODEL(int, putchar_unlocked)(int character) {
  return model_fputc_unlocked(character, stdout);
}

// The inline form of putc_unlocked calls this when it finds no room in the stream's buffer.
HEDDLE_MODEL(int, __overflow)(FILE* stream, int character) {
  return model_fputc_unlocked(character, stream);
}

HEDDLE_MODEL(int, fileno)(FILE* stream) { return descriptorOf(stream); }
HEDDLE_ALIAS(fileno_unlocked, fileno);

// Nothing is buffered and no transfer fails, so these only use their stream.
HEDDLE_MODEL(int, ferror)(FILE* stream) {
  const StreamLock lock(stream);
  return 0;
}
HEDDLE_MODEL(int, ferror_unlocked)(FILE* stream) {
  useWithoutLock(stream);
  return 0;
}
HEDDLE_ALIAS(setlinebuf, ferror);

HEDDLE_MODEL(int, setvbuf)(FILE* stream, char* buffer, int mode, size_t size) {
  const StreamLock lock(stream);
  if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF) return EOF;
  setBuffer(stream, mode == _IONBF || size == 0 ? nullptr : buffer);
  return 0;
}
HEDDLE_MODEL(void, setbuffer)(FILE* stream, char* buffer, size_t size) {
  model_setvbuf(stream, buffer, _IOFBF, size);
}
HEDDLE_MODEL(void, setbuf)(FILE* stream, char* buffer) { model_setbuffer(stream, buffer, BUFSIZ); }

HEDDLE_MODEL(int, fflush)(FILE* stream) {
  if (stream != nullptr) return model_ferror(stream);
  for (FILE* each : {stderr, stdout, stdin}) model_ferror(each);
  return 0;
}
HEDDLE_MODEL(int, fflush_unlocked)(FILE* stream) {
  return stream != nullptr ? model_ferror_unlocked(stream) : model_fflush(nullptr);
}

HEDDLE_MODEL(ssize_t, readv)(int descriptor) { return isReadable(descriptor) ? 0 : -1; }

HEDDLE_MODEL(ssize_t, read)(int descriptor, void* buffer, size_t size) {
  return isObject(descriptor) ? readObject(descriptor, buffer, size) : model_readv(descriptor);
}
HEDDLE_ALIAS(__read_chk, read);

HEDDLE_MODEL(int, fgetc)(FILE* stream) { return readFromStream(stream); }
HEDDLE_MODEL(int, fgetc_unlocked)(FILE* stream) {
  useWithoutLock(stream);
  return endOfInput(stream);
}
HEDDLE_ALIAS(getc, fgetc);
HEDDLE_ALIAS(getc_unlocked, fgetc_unlocked);
HEDDLE_ALIAS(__uflow, fgetc_unlocked);

HEDDLE_MODEL(int, getchar)() { return readFromStream(stdin); }
HEDDLE_MODEL(int, getchar_unlocked)() { return model_fgetc_unlocked(stdin); }

HEDDLE_MODEL(int, ungetc)(int character, FILE* /*stream*/) {
  if (character != EOF) unsupported("a call to `ungetc`");
  return EOF;
}

HEDDLE_MODEL(char*, fgets)(char* /*to*/, int /*capacity*/, FILE* stream) {
  readFromStream(stream);
  return nullptr;
}
HEDDLE_MODEL(char*, __fgets_chk)(char* to, size_t /*size*/, int capacity, FILE* stream) {
  return model_fgets(to, capacity, stream);
}

HEDDLE_MODEL(size_t, fread)(void* /*to*/, size_t /*size*/, size_t /*count*/, FILE* stream) {
  readFromStream(stream);
  return 0;
}

HEDDLE_MODEL(ssize_t, getline)(char** /*line*/, size_t* /*capacity*/, FILE* stream) {
  return readFromStream(stream);
}
HEDDLE_MODEL(ssize_t, getdelim)(char** /*line*/, size_t* /*capacity*/, int /*end*/, FILE* stream) {
  return readFromStream(stream);
}
HEDDLE_ALIAS(__getdelim, getdelim);

HEDDLE_MODEL(int, feof)(FILE* stream) {
  const StreamLock lock(stream);
  bool hasEnded = false;
  if (stream == stdin) forEachEarlierEnd([&](Step) { hasEnded = true; });
  return static_cast<int>(hasEnded);
}

HEDDLE_MODEL(void, clearerr)(FILE* stream) {
  const StreamLock lock(stream);
  if (stream == stdin) forEachEarlierEnd([](Step& end) { end = 0; });
}

HEDDLE_MODEL(int, isatty)(int descriptor) {
  failWithErrno((descriptor >= STDIN_FILENO && descriptor <= STDERR_FILENO) || isObject(descriptor)
                    ? ENOTTY
                    : EBADF);
  return 0;
}

}  // namespace heddle::runtime
