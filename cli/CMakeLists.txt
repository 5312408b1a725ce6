file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c ${reference_sources})

# Each file in commands/ is a command; command.c builds its table from this list.
file(GLOB command_files CONFIGURE_DEPENDS commands/*.c)
set(command_list "")
foreach(file IN LISTS command_files)
    get_filename_component(name ${file} NAME_WE)
    string(APPEND command_list "COMMAND(${name})\n")
endforeach()
file(CONFIGURE OUTPUT commands.inc CONTENT "${command_list}")

add_library(commands OBJECT ${sources})
target_include_directories(commands PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(commands PUBLIC library m)

add_executable(ocrprep main.c)
target_link_libraries(ocrprep PRIVATE commands)

# Prints the man page's options and the shells' completions from the same tables. It is not installed.
add_executable(print_reference ${reference_sources})
target_link_libraries(print_reference PRIVATE commands)

# The tool has to run here, which a cross build's cannot.
if(NOT CMAKE_CROSSCOMPILING)
    set(completions ${PROJECT_BINARY_DIR}/completions)
    file(MAKE_DIRECTORY ${completions})
    add_custom_command(OUTPUT ${completions}/ocrprep ${completions}/_ocrprep DEPENDS print_reference
        COMMAND print_reference bash > ${completions}/ocrprep
        COMMAND print_reference zsh > ${completions}/_ocrprep)
    add_custom_target(completions ALL DEPENDS ${completions}/ocrprep ${completions}/_ocrprep)
endif()
