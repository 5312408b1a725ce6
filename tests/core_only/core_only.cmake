# The core must link with nothing but libc and threads. This program gets the objects of the core's folders alone.
set(core_folders "/objects.dir/[./]*(core|kernels|image|geometry|net|detect|crop|read)/")
add_library(core_objects STATIC "$<FILTER:$<TARGET_OBJECTS:objects>,INCLUDE,${core_folders}>")
set_target_properties(core_objects PROPERTIES LINKER_LANGUAGE C)
add_dependencies(core_objects objects)

add_executable(core_only ${CMAKE_CURRENT_LIST_DIR}/main.c)
target_include_directories(core_only PRIVATE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/include)
target_link_libraries(core_only PRIVATE core_objects Threads::Threads m)
set_target_properties(core_only PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
