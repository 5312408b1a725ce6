# Every installed file finds the others by a relative path, so the whole can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(ocrprep PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/${bin_to_lib}")
set_target_properties(library PROPERTIES INSTALL_RPATH "$ORIGIN" EXPORT_NAME ocrprep)
# One search path serves the build folder too. CMake would otherwise pad that one's with an empty entry, which makes the
# loader take libraries from whatever folder the program is run in.
set_target_properties(ocrprep library PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
# The component `program` is what the Python wheel takes.
install(TARGETS ocrprep COMPONENT program)
install(TARGETS ocrprep-pdf DESTINATION ${CMAKE_INSTALL_LIBDIR}/libocrprep COMPONENT program)
install(TARGETS library EXPORT ocrprep LIBRARY COMPONENT program NAMELINK_COMPONENT Unspecified
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/include/ocrprep TYPE INCLUDE)

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/ocrprep.pc.in ocrprep.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ocrprep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ocrprep)
write_basic_package_version_file(ocrprep-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT ocrprep NAMESPACE ocrprep:: FILE ocrprep-config.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/ocrprep-config-version.cmake DESTINATION ${package_folder})

foreach(section 1 3 5)
    file(GLOB pages CONFIGURE_DEPENDS man/*.${section})
    install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()
install(DIRECTORY docs/ TYPE DOC)
install(DIRECTORY pipelines DESTINATION ${CMAKE_INSTALL_DATADIR}/ocrprep)

if(TARGET completions)
    install(FILES ${PROJECT_BINARY_DIR}/completions/ocrprep
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    install(FILES ${PROJECT_BINARY_DIR}/completions/_ocrprep DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()
