add_executable(base_tests base_test.cpp)
target_link_libraries(base_tests PRIVATE heddle_base GTest::gtest_main)
target_compile_options(base_tests PRIVATE -O0)
gtest_discover_tests(base_tests TEST_PREFIX Base/)
