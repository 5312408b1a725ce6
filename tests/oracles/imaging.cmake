# The library exports no bare resize or warp, so the oracles and the benchmark load them from this module.
add_library(imaging_bridge MODULE ${CMAKE_CURRENT_LIST_DIR}/imaging_bridge.c)
target_link_libraries(imaging_bridge PRIVATE internals)
set_target_properties(imaging_bridge PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
