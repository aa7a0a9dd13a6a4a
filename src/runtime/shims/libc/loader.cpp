// The dynamic loader and backtraces. A program sees no libraries and an empty stack.
#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <array>
#include <utility>

#include "runtime/os/model.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

const PerThread<bool> hasFailed;

[[noreturn]] void callUnmodelled() {
  unsupported("a call to a library function without a model, which `dlsym` found");
}

bool isVariable(void* address) {
  Dl_info library{};
  void* symbol = nullptr;
  return dladdr1(address, &library, &symbol, RTLD_DL_SYMENT) != 0 && symbol != nullptr &&
         ELF64_ST_TYPE(static_cast<const ElfW(Sym)*>(symbol)->st_info) == STT_OBJECT;
}

}  // namespace

// What it finds behaves as it would if the program had named it.
HEDDLE_MODEL(void*, dlsym)(void* /*library*/, const char* name) {
  const std::string_view wanted = useText(name);
  std::array<char, 128> model{};
  fmt::format_to_n(model.data(), model.size() - 1, "model_{}", wanted);
  if (void* found = dlsym(RTLD_DEFAULT, model.data())) return found;
  // Rust's std asks for this private symbol, and manages without it.
  void* const found = wanted != "__pthread_get_minstack" ? dlsym(RTLD_DEFAULT, name) : nullptr;
  if (found == nullptr) {
    *hasFailed = true;
    return nullptr;
  }
  const bool isUsable = isHarmless(wanted) || isInImage(addressOf(found)) || isVariable(found);
  return isUsable ? found : reinterpret_cast<void*>(&callUnmodelled);
}

HEDDLE_MODEL(const char*, dlerror)() {
  return std::exchange(*hasFailed, false) ? "undefined symbol" : nullptr;
}
HEDDLE_MODEL(int, dladdr)() { return 0; }
HEDDLE_MODEL(int, dl_iterate_phdr)() { return 0; }

HEDDLE_MODEL(int, backtrace)() { return 0; }
HEDDLE_MODEL(char**, backtrace_symbols)() { return nullptr; }
HEDDLE_MODEL(void, backtrace_symbols_fd)() {}

}  // namespace heddle::runtime
