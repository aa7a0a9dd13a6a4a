find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(heddle_workers STATIC
  cluster.cpp coordinator.cpp dispatcher.cpp engine.cpp forked_pool.cpp work_queue.cpp origin.cpp
  progress.cpp recipe.cpp relocation.cpp resume_file.cpp saved_file.cpp shards.cpp shortfalls.cpp
  teamwork.cpp worker.cpp)
target_include_directories(heddle_workers SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(heddle_workers PUBLIC heddle_explore heddle_report ${CMAKE_DL_LIBS})

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Only MPI's C interface is used")
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  add_library(heddle_mpi MODULE mpi_plugin.cpp)
  set_target_properties(heddle_mpi PROPERTIES OUTPUT_NAME heddle-mpi)
  target_link_libraries(heddle_mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(heddle_workers heddle_mpi)
endif()
