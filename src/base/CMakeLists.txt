add_library(heddle_base INTERFACE)
