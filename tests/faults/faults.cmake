add_library(inject MODULE EXCLUDE_FROM_ALL faults/inject.c)
target_compile_options(inject PRIVATE -fno-sanitize=all -fno-builtin -U_FORTIFY_SOURCE)
target_link_libraries(inject PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(inject PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
