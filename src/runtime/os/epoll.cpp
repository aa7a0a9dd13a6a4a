// A poller's lock may be held while a source's is taken, and never the other way round.
#include <sys/epoll.h>

#include <cerrno>
#include <cstring>

#include "runtime/core/scheduler.hpp"
#include "runtime/os/clock.hpp"
#include "runtime/os/descriptors.hpp"
#include "runtime/os/model.hpp"
#include "runtime/time/decisions.hpp"

namespace heddle::runtime {
namespace {

using Kind = KernelObject::Kind;
using Interest = KernelObject::Interest;

// The fields lie where the kernel has them, which on x86-64 is unaligned.
constexpr std::size_t kDataOffset = offsetof(epoll_event, data);

KernelObject& lockPoller(int descriptor) {
  KernelObject& poller = lockObjectOf(descriptor);
  if (poller.kind != Kind::Poller) unsupported("an `epoll` call on another kind of descriptor");
  return poller;
}

Interest readInterest(KernelObject& source, int descriptor, const epoll_event* event) {
  const auto* bytes = reinterpret_cast<const char*>(event);
  Interest interest{&source, descriptor, load(reinterpret_cast<const std::uint32_t*>(bytes)), 0,
                    source.kind == Kind::Counter};
  readBytes(bytes + kDataOffset, sizeof interest.data);  // a union, which may be partly written
  std::memcpy(&interest.data, bytes + kDataOffset, sizeof interest.data);
  if ((interest.events & EPOLLOUT) != 0) unsupported("waiting for a descriptor to be writable");
  return interest;
}

// The poller is locked. Returns the error number.
int changeInterests(KernelObject& poller, int operation, const Interest& interest) {
  Interest* known = std::ranges::find(poller.interests, interest.descriptor, &Interest::descriptor);
  const bool isKnown = known != poller.interests.end();
  if (isKnown == (operation == EPOLL_CTL_ADD)) return isKnown ? EEXIST : ENOENT;
  if (operation == EPOLL_CTL_ADD) poller.interests.push(interest);
  if (operation == EPOLL_CTL_MOD) *known = interest;
  if (operation == EPOLL_CTL_DEL) {
    poller.interests.removeIf(
        [&](const Interest& other) { return other.descriptor == interest.descriptor; });
  }
  noteChange();
  return 0;
}

bool mayBeReported(const Interest& interest) {
  return interest.mayBeReady && (interest.events & EPOLLIN) != 0;
}

// The poller is locked. Like the kernel, it looks at each source again before it reports it. Which
// of the ready ones come first, or fit at all, is left open.
int collectEvents(KernelObject& poller, epoll_event* events, int capacity) {
  std::uint32_t ready = 0;
  for (Interest& interest : poller.interests) {
    if (!mayBeReported(interest)) continue;
    interest.source->lock();
    interest.mayBeReady = interest.source->count > 0;
    interest.source->unlock();
    if (interest.mayBeReady) {
      ready++;
    } else {
      noteChange();
    }
  }
  int count = 0;
  for (; count < capacity && ready > 0; count++) {
    std::uint32_t skipped = choose(ready--);
    Interest& interest = *std::ranges::find_if(poller.interests, [&](const Interest& each) {
      return mayBeReported(each) && !each.isReported && skipped-- == 0;
    });
    interest.isReported = true;
    if ((interest.events & (EPOLLET | EPOLLONESHOT)) != 0) {
      interest.mayBeReady = false;
      noteChange();
    }
    if ((interest.events & EPOLLONESHOT) != 0) interest.events = 0;
    store(&events[count], {.events = EPOLLIN, .data = {.u64 = interest.data}});
  }
  for (Interest& interest : poller.interests) interest.isReported = false;
  return count;
}

}  // namespace

void notifyPoller(KernelObject& poller, const KernelObject& source) {
  poller.lock();
  for (Interest& interest : poller.interests) {
    if (interest.source == &source) interest.mayBeReady = true;
  }
  poller.unlock();
  poller.wakeAll();
}

HEDDLE_MODEL(int, epoll_create1)(int flags) {
  if ((flags & ~EPOLL_CLOEXEC) != 0) return failWithErrno(EINVAL);
  return openObject({.kind = Kind::Poller, .blocks = true}, flags != 0);
}
HEDDLE_MODEL(int, epoll_create)(int size) {
  return size > 0 ? model_epoll_create1(0) : failWithErrno(EINVAL);
}

HEDDLE_MODEL(int, epoll_ctl)(int descriptor, int operation, int watched, const epoll_event* event) {
  if (operation != EPOLL_CTL_ADD && operation != EPOLL_CTL_MOD && operation != EPOLL_CTL_DEL) {
    return failWithErrno(EINVAL);
  }
  KernelObject& poller = lockPoller(descriptor);
  if (kindOfObject(watched) == Kind::Poller) {
    unsupported("an `epoll` instance that watches another");
  }
  KernelObject& source = lockObjectOf(watched);
  if (source.kind == Kind::Counter) {
    if (source.poller != nullptr && source.poller != &poller) {
      unsupported("an eventfd that two `epoll` instances watch");
    }
    source.poller = &poller;
  }
  source.unlock();
  const Interest interest = operation == EPOLL_CTL_DEL ? Interest{.descriptor = watched}
                                                       : readInterest(source, watched, event);
  const int error = changeInterests(poller, operation, interest);
  poller.unlock();
  if (error != 0) return failWithErrno(error);
  if (interest.mayBeReady) poller.wakeAll();
  return 0;
}

HEDDLE_MODEL(int, epoll_wait)(int descriptor, epoll_event* events, int capacity, int milliseconds) {
  const abi::Term length = takeInteger(3, milliseconds, 32, true);
  if (capacity <= 0) return failWithErrno(EINVAL);
  // A length that depends on a clock may be 0. That differs from a timeout in nothing but events.
  const bool polls = length == time::constant(0);
  const bool isTimed = !time::isNumber(length) || time::decide(length);
  KernelObject& poller = lockPoller(descriptor);
  for (;;) {
    const int count = collectEvents(poller, events, capacity);
    if (count > 0 || polls) {
      poller.unlock();
      return count;
    }
    if (!poller.unlockAndSleep(isTimed)) {
      timeOut({time::times(length, time::kSecond / 1000)});
      return 0;
    }
    poller.lock();
  }
}

}  // namespace heddle::runtime
