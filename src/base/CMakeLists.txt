find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(heddle_base STATIC files.cpp hash.cpp hex.cpp memory_cap.cpp process.cpp)
target_include_directories(heddle_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
