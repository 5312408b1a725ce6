# A locale with a decimal comma. Where it cannot be made, the test that needs it skips.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/comma/LC_NUMERIC)
    file(MAKE_DIRECTORY ${locales})
    execute_process(COMMAND localedef --inputfile de_DE --charmap ISO-8859-1 ${locales}/comma OUTPUT_QUIET ERROR_QUIET)
endif()
target_compile_definitions(test_core PRIVATE LOCALE_DIR="${locales}")
