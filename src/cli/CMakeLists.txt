find_package(CLI11 REQUIRED)

add_executable(heddle
  cargo.cpp
  cargo_options.cpp
  check.cpp
  compiler.cpp
  debugger.cpp
  doctor.cpp
  generator_style.cpp
  google_test.cpp
  launch.cpp
  lin.cpp
  loom_options.cpp
  main.cpp
  manual/command.cpp
  manual/completions.cpp
  manual/man_page.cpp
  merge.cpp
  options.cpp
  program_check.cpp
  recipe.cpp
  relax.cpp
  replay.cpp
  robust.cpp
  robust_code.cpp
  robust_tpl.cpp
  supervisor.cpp
  smoke_tests.cpp)
target_link_libraries(heddle PRIVATE CLI11::CLI11
  heddle_analyses heddle_cargo heddle_compile heddle_diagnostics heddle_fixes heddle_litmus heddle_report heddle_suite heddle_tpl heddle_workers)
heddle_precompile(heddle <CLI/CLI.hpp>)
add_dependencies(heddle heddle_runtime)
target_compile_definitions(heddle PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and optimising CLI11 fully would double the time to build it.
target_compile_options(heddle PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

# CMAKE_C_COMPILER must be one word, and cargo finds a command by its name. And Heddle instruments
# its own part of the C++ library.
set(support ${PROJECT_BINARY_DIR}/lib/heddle)
file(GLOB support_sources ${support}/*.[ch]pp)
set_property(TARGET heddle APPEND PROPERTY LINK_DEPENDS ${support_sources})
add_custom_command(TARGET heddle POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink heddle $<TARGET_FILE_DIR:heddle>/heddle-cc
  COMMAND ${CMAKE_COMMAND} -E create_symlink heddle $<TARGET_FILE_DIR:heddle>/heddle-c++
  COMMAND ${CMAKE_COMMAND} -E create_symlink heddle $<TARGET_FILE_DIR:heddle>/cargo-heddle
  # For -flto, CMake looks for these beside the compiler, with its prefix.
  COMMAND ${CMAKE_COMMAND} -E create_symlink ${HEDDLE_LLVM_TOOLS}/llvm-ar
    $<TARGET_FILE_DIR:heddle>/heddle-llvm-ar
  COMMAND ${CMAKE_COMMAND} -E create_symlink ${HEDDLE_LLVM_TOOLS}/llvm-ranlib
    $<TARGET_FILE_DIR:heddle>/heddle-llvm-ranlib
  COMMAND heddle c++ -c ${support}/cxx_library.cpp -o ${support}/cxx_library.o
  COMMAND heddle c++ -c ${support}/new_delete.cpp -o ${support}/new_delete.o
  COMMAND heddle manuals ${PROJECT_BINARY_DIR}/share
  VERBATIM)

# With the sanitizers, GCC raises this falsely inside std::regex.
set_source_files_properties(generator_style.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

add_subdirectory(protocol)
