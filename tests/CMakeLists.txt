pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTHON python3 REQUIRED)

set(skip_status 77) # a test that needs ../shared exits with this where there is none

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(support STATIC ${support_sources})
target_include_directories(support PUBLIC .)
target_compile_definitions(support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIP_STATUS=${skip_status})
target_link_libraries(support PUBLIC internals PkgConfig::cmocka)

# One program for each source file in the folder. `names` lists them.
function(add_programs folder names)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*.c)
    set(made "")
    foreach(file IN LISTS files)
        get_filename_component(name ${file} NAME_WE)
        add_executable(${name} ${ARGN} ${file})
        target_link_libraries(${name} PRIVATE support)
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
        list(APPEND made ${name})
    endforeach()
    set(${names} ${made} PARENT_SCOPE)
endfunction()

add_programs(tools tools)
add_programs(bench benchmarks EXCLUDE_FROM_ALL)
add_custom_target(benchmarks DEPENDS ${benchmarks})

# These link only under clang with the sanitizer fuzzer-no-link; other builds list them for the linter's sake.
add_programs(fuzz fuzzers EXCLUDE_FROM_ALL)
add_custom_target(fuzzers DEPENDS ${fuzzers})
foreach(name IN LISTS fuzzers)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

add_programs(unit unit_tests)
foreach(name IN LISTS unit_tests)
    add_test(NAME unit/${name} COMMAND ${name})
    set_tests_properties(unit/${name} PROPERTIES SKIP_RETURN_CODE ${skip_status} TIMEOUT 600)
endforeach()

file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS cli_tests)
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME cli/${name} COMMAND ${PYTHON} -B run.py ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
    set_tests_properties(cli/${name} PROPERTIES SKIP_RETURN_CODE ${skip_status} TIMEOUT 900
        ENVIRONMENT "OCRPREP_BUILD=${PROJECT_BINARY_DIR};OCRPREP_SANITIZE=${OCRPREP_SANITIZE}")
endforeach()

# What `make test-threads` runs under ThreadSanitizer.
set(threaded_units test_threads test_queue test_batch test_codecs test_imaging test_network test_pipeline_fusion
    test_line_model test_tensor_memory)
add_custom_target(threaded DEPENDS ocrprep ${tools} ${threaded_units})
list(TRANSFORM threaded_units PREPEND unit/)
set_tests_properties(${threaded_units} cli/test_batch_inputs cli/test_layouts cli/test_threads PROPERTIES LABELS threads)

# Rules for tests that need more, such as another library.
file(GLOB rules CONFIGURE_DEPENDS */*.cmake)
foreach(rule IN LISTS rules)
    include(${rule})
endforeach()
