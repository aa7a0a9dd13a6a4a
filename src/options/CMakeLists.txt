add_library(heddle_options STATIC encoding.cpp output_files.cpp settings.cpp table.cpp)
target_link_libraries(heddle_options PUBLIC heddle_models fmt::fmt)
