add_library(heddle_graph STATIC
  access.cpp graph.cpp graph_audit.cpp kernels.cpp message_graph.cpp message_graph_audit.cpp)
target_link_libraries(heddle_graph PUBLIC heddle_base)
