// Replaces the parts of libstdc++.a that the runtime cannot translate, because they use the
// operating system's thread-local storage, its futexes or the processor's random numbers.
// Heddle's build instruments it once, and each C++ program is linked with that object.
// Names and layouts are those of libstdc++'s stable ABI.
//
// The linker takes an archive's member whole, so each file defines all that programs and the rest
// of the library use of the member that it replaces.
#include "classic_locale.hpp"
#include "random_device.hpp"
#include "thread_state.hpp"
