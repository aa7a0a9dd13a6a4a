add_library(heddle_options INTERFACE)
