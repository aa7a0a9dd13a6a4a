// Helps a model to run glibc's own function underneath.
#pragma once

#include <cerrno>

#include "runtime/os/model.hpp"

namespace heddle::runtime {

// glibc sets the process's errno, which the program never sees. This hands it on to the thread's.
template <typename Function, typename... Arguments>
auto callWithErrno(Function* function, Arguments... arguments) {
  errno = 0;
  const auto result = function(arguments...);
  if (const int error = errno; error != 0) store(errnoLocation(), error);
  return result;
}

inline std::nullptr_t nullWithErrno(int error) {
  failWithErrno(error);
  return nullptr;
}

}  // namespace heddle::runtime
