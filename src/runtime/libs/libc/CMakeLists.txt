target_sources(heddle_runtime PRIVATE
  allocators.cpp
  bytes.cpp
  calendar.cpp
  descriptors.cpp
  environment.cpp
  epoll.cpp
  errors.cpp
  format.cpp
  harmless.cpp
  heap.cpp
  jumps.cpp
  loader.cpp
  locale.cpp
  math.cpp
  membarrier.cpp
  numbers.cpp
  printf.cpp
  random.cpp
  regex.cpp
  scanf.cpp
  signals.cpp
  sorting.cpp
  stream_locks.cpp
  streams.cpp
  strings.cpp
  system.cpp
  termination.cpp
  time.cpp
)
target_sources(heddle_runtime PRIVATE ../../stacks.cpp ../atomic_sections.cpp ../lock_use.cpp
  ../pthread_exit.cpp ../semaphores.cpp ../thread_traits.cpp ../verifier.cpp ../waiting_writers.cpp)
