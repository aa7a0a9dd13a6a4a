set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS context GLOBAL)

heddle_runtime_layer(heddle_core
  call_sites.cpp call_stacks.cpp checked_program.cpp debugger.cpp fatal.cpp faults.cpp fibers.cpp
  image.cpp layout.cpp
  memory_limit.cpp library_stacks.cpp machine.cpp scheduler.cpp shared_state.cpp stacks.cpp
  state.cpp tracing.cpp)
target_link_libraries(heddle_core PUBLIC heddle_fixes heddle_analyses heddle_workers Boost::context ${CMAKE_DL_LIBS})
