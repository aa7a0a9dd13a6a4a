add_library(heddle_litmus STATIC
  check.cpp code_parser.cpp condition_parser.cpp interpreter.cpp lexer.cpp listing.cpp parser.cpp
  race.cpp test.cpp unused_loads.cpp)
target_link_libraries(heddle_litmus PUBLIC heddle_analyses heddle_explore heddle_report)
heddle_precompile(heddle_litmus)
