#include "runtime/os/descriptors.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>

#include "runtime/core/scheduler.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/os/model.hpp"
#include "runtime/os/sync.hpp"

namespace heddle::runtime {
namespace {

using Kind = KernelObject::Kind;

// A number must not depend on the schedule, so each thread has a range of its own.
constexpr int kFirstDescriptor = 3;
constexpr int kDescriptorsOfThread = 1 << 16;

struct Descriptor {
  KernelObject* object;
  bool isCopy;
  bool isClosed;  // these two under the object's lock
  bool closesOnExec;
};
const PerThread<RunList<Descriptor>> descriptors;

// Valid until the next event.
Descriptor* find(int number) {
  if (number < kFirstDescriptor) return nullptr;
  const auto [arena, index] = std::div(number - kFirstDescriptor, kDescriptorsOfThread);
  const Thread* owner = threadInSlot(kImageSlots + arena);
  if (owner == nullptr || static_cast<std::size_t>(index) >= descriptors.of(owner->id).size()) {
    return nullptr;
  }
  return &descriptors.of(owner->id)[index];
}

KernelObject& objectOf(int number) {
  const Descriptor* descriptor = find(number);
  if (descriptor == nullptr) unsupported(fmt::format("a use of file descriptor {}", number));
  return *descriptor->object;
}

int addDescriptor(KernelObject& object, bool isCopy, bool closesOnExec) {
  const auto index = static_cast<int>(descriptors->size());
  if (index == kDescriptorsOfThread) unsupported("a thread that opens so many descriptors");
  descriptors->push(
      {.object = &object, .isCopy = isCopy, .isClosed = false, .closesOnExec = closesOnExec});
  noteChange();
  const auto arena = static_cast<int>(machine.self->slot - kImageSlots);
  return kFirstDescriptor + arena * kDescriptorsOfThread + index;
}

}  // namespace

void KernelObject::lock() const {
  if (machine.concurrent) beginAddressWait(queue);
}

void KernelObject::unlock() const {
  if (machine.concurrent) endAddressWait(queue, false, kAnyFutexBit, Patience::Wait);
}

bool KernelObject::unlockAndSleep(bool mayTimeOut) const {
  if (!machine.concurrent) {
    if (mayTimeOut) return false;
    beginAddressWait(queue);
  }
  const Patience patience = mayTimeOut ? Patience::Try : Patience::Wait;
  return endAddressWait(queue, true, kAnyFutexBit, patience) != FutexResult::TimedOut;
}

void KernelObject::wakeAll() const { futexWake(queue, UINT32_MAX, kAnyFutexBit); }

int openObject(KernelObject object, bool closesOnExec) {
  object.queue = allocate(sizeof(std::uint64_t), abi::kGranule, Contents::Uninitialised,
                          Region::Storage::Global);
  return addDescriptor(*new (runHeap->allocate(sizeof object)) KernelObject(object), false,
                       closesOnExec);
}

KernelObject& lockObjectOf(int descriptor) {
  KernelObject& object = objectOf(descriptor);
  object.lock();
  if (find(descriptor)->isClosed) unsupported("a use of a file descriptor that has been closed");
  return object;
}

bool isObject(int descriptor) { return find(descriptor) != nullptr; }

Kind kindOfObject(int descriptor) { return objectOf(descriptor).kind; }

ssize_t readObject(int descriptor, void* buffer, std::size_t size) {
  KernelObject& object = lockObjectOf(descriptor);
  if (object.kind == Kind::Poller || (object.kind == Kind::Counter && size < sizeof object.count)) {
    object.unlock();
    return failWithErrno(EINVAL);
  }
  while (object.count == 0) {
    if (!object.blocks) {
      object.unlock();
      return failWithErrno(EAGAIN);
    }
    static_cast<void>(object.unlockAndSleep(false));
    object.lock();
  }
  const std::uint64_t taken = object.isSemaphore ? 1 : object.count;
  object.count -= taken;
  noteChange();
  object.unlock();
  storeBytes(buffer, &taken, sizeof taken);
  return sizeof taken;
}

ssize_t writeObject(int descriptor, const void* data, std::size_t size) {
  const Kind kind = kindOfObject(descriptor);
  if (kind == Kind::Socket) unsupported("a write to a socket");
  std::uint64_t added = 0;
  if (kind == Kind::Poller || size < sizeof added) return failWithErrno(EINVAL);
  useBytes(data, sizeof added);
  std::memcpy(&added, data, sizeof added);
  if (added == UINT64_MAX) return failWithErrno(EINVAL);

  KernelObject& counter = lockObjectOf(descriptor);
  if (added >= UINT64_MAX - counter.count) unsupported("a write that fills an eventfd");
  counter.count += added;
  KernelObject* const poller = counter.poller;
  noteChange();
  counter.unlock();
  if (counter.blocks) counter.wakeAll();
  if (poller != nullptr) notifyPoller(*poller, counter);
  return sizeof added;
}

HEDDLE_MODEL(int, eventfd)(unsigned count, int flags) {
  if ((flags & ~(EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE)) != 0) return failWithErrno(EINVAL);
  return openObject({.kind = Kind::Counter,
                     .blocks = (flags & EFD_NONBLOCK) == 0,
                     .isSemaphore = (flags & EFD_SEMAPHORE) != 0,
                     .count = count},
                    (flags & EFD_CLOEXEC) != 0);
}

// A signal handler would write to one. But handlers never run.
HEDDLE_MODEL(int, socketpair)(int domain, int type, int /*protocol*/, int* ends) {
  if (domain != AF_UNIX || (type & SOCK_NONBLOCK) == 0) unsupported("a call to `socketpair`");
  for (int* end : {&ends[0], &ends[1]}) {
    store(end, openObject({.kind = Kind::Socket, .blocks = false}, (type & SOCK_CLOEXEC) != 0));
  }
  return 0;
}

HEDDLE_MODEL(int, close)(int descriptor) {
  if (!isObject(descriptor)) unsupported("a call to `close`");
  KernelObject& object = lockObjectOf(descriptor);
  Descriptor& closed = *find(descriptor);
  // Its other end would have to notice.
  if (object.kind == Kind::Socket && !closed.isCopy) unsupported("closing a socket");
  closed.isClosed = true;
  object.count = 0;  // so that no poller reports it again
  noteChange();
  object.unlock();
  return 0;
}

HEDDLE_MODEL(int, fcntl)(int descriptor, int command, int argument) {
  if (descriptor < 0) return failWithErrno(EBADF);
  if (descriptor < kFirstDescriptor && command == F_GETFD) return 0;  // it has outlived an exec
  const bool copies = command == F_DUPFD || command == F_DUPFD_CLOEXEC;
  if (!isObject(descriptor) ||
      (!copies && command != F_GETFD && command != F_SETFD && command != F_GETFL)) {
    unsupported("a call to `fcntl`");
  }
  KernelObject& object = lockObjectOf(descriptor);
  bool& closesOnExec = find(descriptor)->closesOnExec;
  if (command == F_SETFD && closesOnExec != ((argument & FD_CLOEXEC) != 0)) {
    closesOnExec = !closesOnExec;
    noteChange();
  }
  const int flags = closesOnExec ? FD_CLOEXEC : 0;
  object.unlock();
  if (command == F_GETFL) return O_RDWR | (object.blocks ? 0 : O_NONBLOCK);
  if (!copies) return command == F_GETFD ? flags : 0;
  if (object.kind == Kind::Counter) unsupported("a copy of an eventfd's descriptor");
  const int copy = addDescriptor(object, true, command == F_DUPFD_CLOEXEC);
  if (copy < argument) unsupported("a copy of a descriptor that must have a high number");
  return copy;
}
HEDDLE_ALIAS(fcntl64, fcntl);

}  // namespace heddle::runtime
