add_library(heddle_workers STATIC
  cluster.cpp coordinator.cpp dispatcher.cpp engine.cpp forked_pool.cpp memory_share.cpp origin.cpp
  progress.cpp recipe.cpp relocation.cpp resume_file.cpp saved_file.cpp shards.cpp shortfalls.cpp
  teamwork.cpp thread_pool.cpp work_queue.cpp worker.cpp)
target_link_libraries(heddle_workers PUBLIC heddle_explore heddle_report ${CMAKE_DL_LIBS})
heddle_precompile(heddle_workers)

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Only MPI's C interface is used")
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  add_library(heddle_mpi MODULE mpi_plugin.cpp)
  set_target_properties(heddle_mpi PROPERTIES OUTPUT_NAME heddle-mpi)
  target_link_libraries(heddle_mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(heddle_workers heddle_mpi)
endif()
