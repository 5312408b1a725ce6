# The library exports no way to run a bare model, so test_model_rewrites.py loads one from this module.
add_library(models_bridge MODULE ${CMAKE_CURRENT_LIST_DIR}/models_bridge.c)
target_link_libraries(models_bridge PRIVATE internals)
set_target_properties(models_bridge PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
