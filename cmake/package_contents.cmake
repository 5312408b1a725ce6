# CPack runs this on each package's files before it packs them.
set(root ${CPACK_TEMPORARY_DIRECTORY})

if(CPACK_GENERATOR STREQUAL DEB)
    # Under /usr, Debian's zsh looks only here.
    file(RENAME ${root}/usr/share/zsh/site-functions ${root}/usr/share/zsh/vendor-completions)
    return()
endif()

# The tarball brings each linked library but the C library, with its licence, beside the file that needs it.
function(bring_libraries name)
    file(GLOB_RECURSE ours ${root}/${name})
    get_filename_component(folder ${ours} DIRECTORY)
    file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${ours} RESOLVED_DEPENDENCIES_VAR needed
        PRE_EXCLUDE_REGEXES "^lib(c|m|dl|pthread)\\.so" "^ld-linux")
    foreach(library IN LISTS needed)
        file(COPY ${library} DESTINATION ${folder} FOLLOW_SYMLINK_CHAIN)
        get_filename_component(file_name ${library} NAME)
        execute_process(COMMAND dpkg-query --search */${file_name} OUTPUT_VARIABLE owner)
        string(REGEX MATCH "^[^:]+" package "${owner}")
        configure_file(/usr/share/doc/${package}/copyright ${root}/share/doc/ocrprep/licences/${package} COPYONLY)
    endforeach()
endfunction()
bring_libraries(libocrprep.so)
bring_libraries(ocrprep-pdf)
