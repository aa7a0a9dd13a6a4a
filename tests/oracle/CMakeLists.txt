# The reference links nothing of Heddle's, so that it cannot share a mistake with the engine.
add_library(oracle_reference STATIC
  axioms.cpp c_printer.cpp enumerator.cpp generator.cpp outcomes.cpp sample.cpp)
target_link_libraries(oracle_reference PUBLIC fmt::fmt)
# The enumerator is too slow for its purpose without this, even in a debug build.
target_compile_options(oracle_reference PRIVATE -O2)

add_library(oracle_engine STATIC campaign.cpp engine_run.cpp)
target_link_libraries(oracle_engine PUBLIC oracle_reference heddle_explore)

add_executable(oracle_tests
  audit_test.cpp engine_test.cpp kernels_test.cpp parts_test.cpp regression_test.cpp textbook_test.cpp)
target_link_libraries(oracle_tests PRIVATE oracle_engine GTest::gtest_main)
gtest_discover_tests(oracle_tests NO_PRETTY_VALUES)

add_executable(heddle-oracle main.cpp native_campaign.cpp)
target_link_libraries(heddle-oracle
  PRIVATE oracle_engine heddle_compile heddle_report nlohmann_json::nlohmann_json)
target_compile_options(heddle-oracle PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
# Beside lib/ and include/, where the compile step looks for Heddle's own files.
set_target_properties(heddle-oracle PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
if(TARGET heddle_runtime)
  add_dependencies(heddle-oracle heddle_runtime)
endif()
add_test(NAME Oracle/CompiledC COMMAND heddle-oracle --native --count 200)
add_test(NAME Oracle/CompiledSymmetric COMMAND heddle-oracle --native --symmetric --count 100)
add_test(NAME Oracle/CountsAndBarriers
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/reductions/compare.py
          --heddle ${PROJECT_BINARY_DIR}/bin/heddle)
add_test(NAME Oracle/Time
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/time/compare.py
          --heddle ${PROJECT_BINARY_DIR}/bin/heddle)
add_test(NAME Oracle/WakeUpsAndAddresses
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/choices/compare.py
          --heddle ${PROJECT_BINARY_DIR}/bin/heddle)

# Links nothing of Heddle's either, and runs it as a user would.
add_executable(heddle-loop-oracle
  loops/enumerator.cpp loops/generator.cpp loops/main.cpp loops/printer.cpp)
target_link_libraries(heddle-loop-oracle PRIVATE fmt::fmt)
target_compile_options(heddle-loop-oracle PRIVATE -O2)
set_target_properties(heddle-loop-oracle PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
add_test(NAME Oracle/Loops COMMAND heddle-loop-oracle ${PROJECT_BINARY_DIR}/bin/heddle 250)
