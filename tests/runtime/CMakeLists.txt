# Only the three lowest layers are linked, which also shows that they need no others.
add_executable(runtime_tests core_test.cpp harness.cpp memory_test.cpp reductions_test.cpp)
target_link_libraries(runtime_tests PRIVATE heddle_core heddle_memory heddle_reductions
  GTest::gtest_main)
target_precompile_headers(runtime_tests PRIVATE <gtest/gtest.h> <fmt/format.h>)
gtest_discover_tests(runtime_tests)

heddle_runtime_library(runtime_twice twice_entry.cpp)
set_target_properties(runtime_twice PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Runtime/Twice COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/twice_test.py)
set_tests_properties(Runtime/Twice PROPERTIES TIMEOUT 600 ENVIRONMENT
  "HEDDLE=$<TARGET_FILE:heddle>;RUNTIME_FOLDER=$<TARGET_FILE_DIR:runtime_twice>")

if(HEDDLE_SANITIZE)
  # These switch stacks, like the runtime itself.
  foreach(target runtime_tests runtime_twice)
    target_compile_options(${target} PRIVATE -fno-sanitize=address)
    target_link_options(${target} PRIVATE -fno-sanitize=address)
  endforeach()
endif()
