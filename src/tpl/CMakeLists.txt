add_library(heddle_tpl_language STATIC
  expression.cpp expression_parser.cpp header.cpp lexer.cpp locations.cpp parser.cpp
  statement_parser.cpp step.cpp thread_parser.cpp)
target_link_libraries(heddle_tpl_language PUBLIC fmt::fmt)

find_package(Boost 1.81 REQUIRED)

add_library(heddle_tpl_states STATIC
  flow.cpp states/decide.cpp states/labels.cpp states/limits.cpp states/merged_graph.cpp
  states/monitor.cpp states/moves.cpp states/pass.cpp states/plain_search.cpp states/order_abstraction.cpp
  states/state_graph.cpp states/tables.cpp)
target_include_directories(heddle_tpl_states SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(heddle_tpl_states PUBLIC heddle_tpl_language PRIVATE heddle_base Boost::headers)
heddle_precompile(heddle_tpl_states)

add_library(heddle_tpl STATIC
  check.cpp events.cpp explain.cpp findings.cpp interpreter.cpp promela.cpp promela_monitor.cpp
  robust.cpp)
target_link_libraries(heddle_tpl PUBLIC heddle_analyses heddle_litmus heddle_tpl_states)
heddle_precompile(heddle_tpl)
