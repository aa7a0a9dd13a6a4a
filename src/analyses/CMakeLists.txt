add_library(heddle_analyses STATIC
  clients.cpp
  collection.cpp
  extra_orders.cpp
  linearizability.cpp
  robustness.cpp
  robustness_report.cpp)
target_link_libraries(heddle_analyses PUBLIC heddle_models heddle_report)
heddle_precompile(heddle_analyses)
