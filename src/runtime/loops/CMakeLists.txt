heddle_runtime_layer(heddle_loops
  iteration.cpp limits.cpp loops.cpp try_locks.cpp)
target_link_libraries(heddle_loops PUBLIC heddle_os)
