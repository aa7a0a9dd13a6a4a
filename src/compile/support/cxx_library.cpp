// Replaces the parts of libstdc++.a that cannot run as plain machine code, because they use the
// operating system's thread-local storage, or hide an atomic operation or an access that can race.
// Heddle's build instruments it once, and each C++ program is linked with that object.
// Names and layouts are those of libstdc++'s stable ABI.
//
// The linker takes an archive's member whole, so each file defines all that programs and the rest
// of the library use of the member that it replaces.
#include "exception_pointer.hpp"
#include "list.hpp"
#include "random_device.hpp"
#include "streams.hpp"
#include "thread_state.hpp"
#include "tree.hpp"
