target_sources(heddle_runtime PRIVATE
  foreign_code.cpp google_test.cpp launch.cpp mock_lock.cpp plain_run.cpp rust_test.cpp
  unchecked.cpp)
