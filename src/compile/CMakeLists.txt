find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)

# What a target needs to use LLVM's headers and libraries.
add_library(heddle_llvm INTERFACE)
target_include_directories(heddle_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
set(HEDDLE_LLVM_TOOLS ${LLVM_TOOLS_BINARY_DIR} CACHE INTERNAL "The folder of LLVM's programs")

add_library(heddle_compile STATIC
  adapter.cpp
  build.cpp
  build_cache.cpp
  cache.cpp
  cache_limit.cpp
  clang.cpp
  clang_jobs.cpp
  codegen.cpp
  cxx_library.cpp
  entry.cpp
  debug_variables.cpp
  inputs.cpp
  line_tables.cpp
  link.cpp
  modules.cpp
  preamble.cpp
  process.cpp
  rust_libraries.cpp
  rust_program.cpp
  rust_tests.cpp
  rustc.cpp
  sources.cpp
  toolchain.cpp
  driver/arguments.cpp
  driver/driver.cpp
  driver/libraries.cpp
  libraries/crossbeam_epochs.cpp
  libraries/cxx_containers.cpp
  libraries/cxx_headers.cpp
  libraries/cxx_streams.cpp
  libraries/google_test.cpp
  libraries/hash_functions.cpp
  libraries/loom_counts.cpp
  libraries/parallelism.cpp
  libraries/random_sources.cpp
  libraries/reference_counts.cpp
  libraries/rust_barrier.cpp
  libraries/rust_census.cpp
  libraries/rust_channels.cpp
  libraries/rust_debug_info.cpp
  libraries/rust_delays.cpp
  libraries/rust_looks.cpp
  libraries/rust_panics.cpp
  libraries/rust_printing.cpp
  libraries/rust_results.cpp
  libraries/rust_roles.cpp
  libraries/rust_symbols.cpp
  libraries/rust_time.cpp
  libraries/time_roles.cpp
  passes/accesses.cpp
  passes/address_uses.cpp
  passes/assembly.cpp
  passes/atomic_calls.cpp
  passes/atomic_sections.cpp
  passes/atomics.cpp
  passes/await_loops.cpp
  passes/bounds.cpp
  passes/compound_literals.cpp
  passes/coroutines.cpp
  passes/definedness.cpp
  passes/effects.cpp
  passes/extents.cpp
  passes/field_calls.cpp
  passes/fields.cpp
  passes/globals.cpp
  passes/hooks.cpp
  passes/influence.cpp
  passes/inliner.cpp
  passes/intrinsics.cpp
  passes/locals.cpp
  passes/locked_exchange.cpp
  passes/loop_counters.cpp
  passes/loop_shape.cpp
  passes/loops.cpp
  passes/markers.cpp
  passes/mask_rules.cpp
  passes/pass_runner.cpp
  passes/pipeline.cpp
  passes/prepare.cpp
  passes/promote.cpp
  passes/random_picks.cpp
  passes/read_uses.cpp
  passes/retries.cpp
  passes/simplify.cpp
  passes/subscripts.cpp
  passes/time_branches.cpp
  passes/time_effects.cpp
  passes/time_terms.cpp
  passes/time_values.cpp
  passes/unused_values.cpp
  passes/variable_uses.cpp
  passes/variables.cpp
  passes/weak_exchange.cpp)
target_link_libraries(heddle_compile PUBLIC heddle_base PRIVATE heddle_llvm fmt::fmt)
add_subdirectory(built_in)
target_compile_definitions(heddle_compile PRIVATE HEDDLE_LLVM_TOOLS="${HEDDLE_LLVM_TOOLS}")
# The time goes inside LLVM's library, so optimising this code harder only slows Heddle's own build.
target_compile_options(heddle_compile PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_precompile_headers(heddle_compile PRIVATE
  <filesystem>
  <fmt/core.h>
  <llvm/Analysis/LoopInfo.h>
  <llvm/IR/DebugInfoMetadata.h>
  <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PassManager.h>
  <llvm/Transforms/Utils/BasicBlockUtils.h>)

# Instrumented libraries in the cache are keyed by the code that made them.
file(GLOB_RECURSE hashed_sources CONFIGURE_DEPENDS libraries/* passes/* support/*)
list(APPEND hashed_sources
  clang.cpp codegen.cpp line_tables.cpp modules.cpp rust_libraries.cpp ../graph/access.hpp ../runtime/core/abi.hpp
  ../runtime/core/rust_roles.hpp ../runtime/time/abi.hpp)
set(source_hash "")
foreach(source IN LISTS hashed_sources)
  file(READ ${source} content)
  string(SHA256 source_hash "${source_hash}${content}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${hashed_sources})
configure_file(source_hash.hpp.in generated/compile/source_hash.hpp)

# An object file stays usable for as long as the hooks that it calls do not change.
file(SHA256 ${PROJECT_SOURCE_DIR}/src/runtime/core/abi.hpp abi_hash)
file(SHA256 ${PROJECT_SOURCE_DIR}/src/runtime/time/abi.hpp time_abi_hash)
string(SHA256 abi_hash "${abi_hash}${time_abi_hash}")
string(SUBSTRING ${abi_hash} 0 8 abi_hash)
configure_file(abi_hash.hpp.in generated/compile/abi_hash.hpp)

# What `heddle` gives to the compilers and the linker.
set(support_folder ${PROJECT_BINARY_DIR}/lib/heddle)
configure_file(foreign_code.ld.in ${support_folder}/foreign_code.ld @ONLY)
configure_file(exports.map ${support_folder}/exports.map COPYONLY)
file(GLOB_RECURSE support_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/support
  support/*)
foreach(name IN LISTS support_files)
  configure_file(support/${name} ${support_folder}/${name} COPYONLY)
endforeach()
target_include_directories(heddle_compile PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
