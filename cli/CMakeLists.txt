file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

# Each file in commands/ is a command; main.c builds its table from this list.
file(GLOB command_files CONFIGURE_DEPENDS commands/*.c)
set(command_list "")
foreach(file IN LISTS command_files)
    get_filename_component(name ${file} NAME_WE)
    string(APPEND command_list "COMMAND(${name})\n")
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${command_list}")

add_executable(ocrprep ${sources})
target_include_directories(ocrprep PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ocrprep PRIVATE library m)
