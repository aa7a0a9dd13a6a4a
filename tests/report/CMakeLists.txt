add_executable(report_tests function_names_test.cpp printers_test.cpp)
target_link_libraries(report_tests PRIVATE heddle_diagnostics GTest::gtest_main)
gtest_discover_tests(report_tests)

file(GLOB cases CONFIGURE_DEPENDS cases/*.c cases/*.cpp)
foreach(case IN LISTS cases)
  cmake_path(GET case STEM name)
  add_test(NAME Report/${name}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/golden.py $<TARGET_FILE:heddle> ${case})
endforeach()
