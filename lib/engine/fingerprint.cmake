# An engine's fingerprint holds a hash of the code that shapes boxes and crops. So a build whose results may differ
# always warns when it resumes another's folder, and nobody has to remember to raise a number.
file(GLOB_RECURSE box_code CONFIGURE_DEPENDS image/*.[ch] geometry/*.[ch] detect/*.[ch] crop/*.[ch] peers/*.[ch])
set(script ${PROJECT_SOURCE_DIR}/cmake/hash_files.cmake)
set(header ${CMAKE_CURRENT_BINARY_DIR}/box_code_hash.h)
add_custom_command(OUTPUT ${header} DEPENDS ${box_code} ${script} VERBATIM COMMENT "Hashing the code for boxes"
    COMMAND ${CMAKE_COMMAND} -DNAME=BOX_CODE_HASH "-DFILES=${box_code}" -DHEADER=${header} -P ${script})
target_sources(objects PRIVATE ${header})
