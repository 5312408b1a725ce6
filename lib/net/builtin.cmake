set(weights ${CMAKE_CURRENT_LIST_DIR}/builtin.weights ${CMAKE_CURRENT_LIST_DIR}/reader.weights)

# The hashes are on the command line so that new weights rebuild the object, even through a compiler cache.
set(weights_hash "")
foreach(file IN LISTS weights)
    file(SHA1 ${file} hash)
    string(APPEND weights_hash ${hash})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${weights})
set_source_files_properties(net/builtin_weights.c PROPERTIES
    COMPILE_DEFINITIONS "WEIGHTS_FOLDER=\"${CMAKE_CURRENT_LIST_DIR}\";WEIGHTS_HASH=\"${weights_hash}\"")
