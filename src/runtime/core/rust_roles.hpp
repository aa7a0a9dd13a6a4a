// The atomic operations of Rust's standard library that the runtime models by their purpose.
//
// The library's locks have no symbols of their own, so a pass recognises their atomics from debug
// information and passes each one's role to __heddle_rust_atomic. The model leaves the word as the
// library's fast path would. So an operation that is not recognised still works beside it, on the
// futex model, at the cost of more executions.
#pragma once

#include <cstdint>

namespace heddle::abi {

enum class RustRole : std::uint8_t {
  Lock,  // of a Mutex, or of a RwLock for writing
  TryLock,
  Unlock,
  LookBeforeLocking,  // the load that a RwLock's compare-exchange starts from
  ReadLock,
  TryReadLock,
  ReadUnlock,
  ConditionWait,
  NotifyOne,
  NotifyAll,
  Park,
  ParkWithTimeout,
  EndOfTimedPark,
  Unpark,
  LookBeforeSleeping,  // the load before the futex call
  LookAtOnce,          // on the way to running an initialiser
  EnterOnce,
  LeaveOnce,
  Private,  // a static that each thread may as well have a copy of
  ThreadIdCounter,
  CountOfHandle,  // the Arc in a Thread or a Scope
  SharePacket,    // the Arc that carries a thread's result
  DropPacket,
  EnterScope,
  LeaveScope,
  AwaitScope,
  LookAtPoison,
};

constexpr unsigned kRustRoleCount = static_cast<unsigned>(RustRole::LookAtPoison) + 1;

}  // namespace heddle::abi
