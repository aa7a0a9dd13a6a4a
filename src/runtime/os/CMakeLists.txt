heddle_runtime_layer(heddle_os
  clock.cpp deadline.cpp descriptors.cpp epoll.cpp locks.cpp membarrier.cpp queues.cpp time.cpp)
target_link_libraries(heddle_os PUBLIC heddle_time)
