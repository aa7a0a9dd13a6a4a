add_executable(options_tests settings_test.cpp table_test.cpp)
target_link_libraries(options_tests PRIVATE heddle_options GTest::gtest_main)
gtest_discover_tests(options_tests)
add_test(NAME Options/EveryFlag
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/flags_test.py $<TARGET_FILE:heddle>)
