# The program that reads PDF for the library. It links poppler, which is under the GPL, and the library does not.
enable_language(CXX)
pkg_check_modules(poppler REQUIRED IMPORTED_TARGET poppler>=22.12)

# A sanitizer would only report on poppler.
foreach(kind COMPILE_OPTIONS LINK_OPTIONS)
    get_directory_property(options ${kind})
    list(FILTER options EXCLUDE REGEX "sanitize|strict-prototypes")
    set_directory_properties(PROPERTIES ${kind} "${options}")
endforeach()

add_executable(ocrprep-pdf main.cc listing.cc fonts.cc)
target_include_directories(ocrprep-pdf PRIVATE ../lib)
target_link_libraries(ocrprep-pdf PRIVATE PkgConfig::poppler)
set_target_properties(ocrprep-pdf PROPERTIES CXX_STANDARD 20 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libocrprep)
# The tarball puts poppler beside the program. Only the older kind of search path also serves poppler's own libraries.
set_target_properties(ocrprep-pdf PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
target_link_options(ocrprep-pdf PRIVATE -Wl,--disable-new-dtags)
add_dependencies(library ocrprep-pdf)
add_dependencies(internals ocrprep-pdf)
