heddle_runtime_layer(heddle_shims
  annotations.cpp atomic_sections.cpp cxx/libstdcxx.cpp cxx/locks.cpp cxx/nodes.cpp cxx/pools.cpp cxx/shared_objects.cpp
  cxx/vectors.cpp goals.cpp language_allocators.cpp libatomic.cpp libc/allocators.cpp libc/bytes.cpp
  libc/calendar.cpp libc/environment.cpp libc/errors.cpp libc/format.cpp libc/futex.cpp
  libc/harmless.cpp libc/heap.cpp libc/jumps.cpp libc/lifecycle.cpp libc/loader.cpp libc/locale.cpp
  libc/math.cpp libc/numbers.cpp libc/overlap.cpp libc/printf.cpp libc/random.cpp libc/regex.cpp
  libc/scanf.cpp libc/signals.cpp libc/sorting.cpp libc/standard_streams.cpp libc/stream_locks.cpp
  libc/streams.cpp libc/strings.cpp libc/system.cpp libc/termination.cpp libc/thread_storage.cpp
  pthreads/attributes.cpp pthreads/barriers.cpp pthreads/c11_threads.cpp pthreads/exit.cpp
  pthreads/lock_use.cpp pthreads/locks.cpp pthreads/mutex.cpp pthreads/semaphores.cpp
  pthreads/thread_traits.cpp pthreads/threads.cpp pthreads/waiting_writers.cpp rust/panics.cpp
  rust/printing.cpp rust/sync.cpp rust/test.cpp rust/test_failure.cpp rust/threads.cpp
  rust/waits.cpp translation/library_accesses.cpp verifier.cpp)
target_link_libraries(heddle_shims PUBLIC heddle_loops)
# It has to set a macro before the first header.
set_source_files_properties(libc/jumps.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_package(Zydis 4 REQUIRED CONFIG NAMES zydis GLOBAL)
  target_sources(heddle_shims PRIVATE translation/code_cache.cpp translation/hook.cpp
    translation/instruction.cpp translation/library_code.cpp translation/translator.cpp)
  target_link_libraries(heddle_shims PUBLIC Zydis::Zydis)
else()
  target_sources(heddle_shims PRIVATE translation/other_processors.cpp)
endif()
