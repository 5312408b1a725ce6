set(weights ${CMAKE_CURRENT_LIST_DIR}/builtin.weights)

# The hash is on the command line so that new weights rebuild the object, even through a compiler cache.
file(SHA1 ${weights} weights_hash)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${weights})
set_source_files_properties(net/builtin_weights.c PROPERTIES
    COMPILE_DEFINITIONS "WEIGHTS_PATH=\"${weights}\";WEIGHTS_HASH=\"${weights_hash}\"")
