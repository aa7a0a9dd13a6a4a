heddle_runtime_layer(heddle_reductions
  reference_counts.cpp symmetry.cpp)
target_link_libraries(heddle_reductions PUBLIC heddle_memory)
