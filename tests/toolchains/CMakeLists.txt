set(HEDDLE_TEST_GCC_PREFIXES "" CACHE STRING "More installations of GCC to test with, as a list")
add_test(NAME toolchains/libstdcxx
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/libstdcxx.py
          --heddle ${PROJECT_BINARY_DIR}/bin/heddle ${HEDDLE_TEST_GCC_PREFIXES})
