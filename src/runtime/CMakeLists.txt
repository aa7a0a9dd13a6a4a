set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS context)

add_subdirectory(explain)

add_library(heddle_runtime SHARED
  atomic_hooks.cpp atomics.cpp checker.cpp clock.cpp declared.cpp ending.cpp faults.cpp goals.cpp
  image.cpp imports.cpp iteration.cpp layout.cpp leaks.cpp lifecycle.cpp limits.cpp locations.cpp
  loops.cpp memory.cpp plain.cpp probes.cpp races.cpp run_state.cpp scheduler.cpp signals.cpp
  snapshot.cpp stacks.cpp thread_storage.cpp tracing.cpp unshared.cpp waypoints.cpp
  branching.cpp checkpoints.cpp debugger.cpp driver.cpp knowledge.cpp
  call_sites.cpp fix.cpp overrides.cpp read_uses.cpp robustness.cpp
  bounds.cpp counts.cpp twins.cpp
  libs/annotations.cpp libs/barriers.cpp libs/c11_threads.cpp libs/futex.cpp libs/libatomic.cpp libs/locks.cpp
  libs/pthread_attributes.cpp libs/pthread_locks.cpp libs/pthread_mutex.cpp
  libs/atomic_sections.cpp libs/lock_use.cpp libs/pthread_exit.cpp libs/semaphores.cpp
  libs/cxx_locks.cpp libs/cxx_nodes.cpp libs/cxx_pools.cpp libs/cxx_vectors.cpp
  libs/thread_traits.cpp libs/verifier.cpp libs/waiting_writers.cpp
  libs/pthread_threads.cpp libs/queues.cpp libs/libstdcxx.cpp libs/rust_panics.cpp
  libs/rust_printing.cpp libs/rust_sync.cpp libs/rust_threads.cpp libs/rust_waits.cpp)
add_subdirectory(libs/libc)
add_subdirectory(choices)
add_subdirectory(lin)
add_subdirectory(loom)
add_subdirectory(project)
add_subdirectory(translation)

set_target_properties(heddle_runtime PROPERTIES OUTPUT_NAME heddle-runtime
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(heddle_runtime PRIVATE ${PROJECT_SOURCE_DIR}/include)
# Call stacks are read from frame pointers, through the hooks' own frames.
target_compile_options(heddle_runtime PRIVATE -fno-omit-frame-pointer -fno-semantic-interposition)
target_precompile_headers(heddle_runtime PRIVATE
  <algorithm> <array> <functional> <memory> <optional> <ranges> <span> <string> <vector>
  <fmt/format.h>)
# It has to set a macro before the first header.
set_source_files_properties(libs/libc/jumps.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(heddle_runtime PRIVATE heddle_explain heddle_fixes heddle_workers Boost::context ${CMAKE_DL_LIBS})
target_link_options(heddle_runtime PRIVATE
  LINKER:--exclude-libs,ALL LINKER:-Bsymbolic LINKER:-z,defs LINKER:-z,now)
