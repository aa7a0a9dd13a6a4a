add_library(heddle_explore STATIC
  branches.cpp estimate.cpp execution.cpp execution_guided.cpp floor.cpp preemptions.cpp
  sampler.cpp search.cpp subtree.cpp)
target_link_libraries(heddle_explore PUBLIC heddle_models)
