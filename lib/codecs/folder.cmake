pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET libjpeg)
target_link_libraries(objects PUBLIC PkgConfig::jpeg)

# libtiff is opened on first use, so the build takes only its headers.
pkg_check_modules(tiff REQUIRED libtiff-4>=4.5)
target_include_directories(objects SYSTEM PUBLIC ${tiff_INCLUDE_DIRS})

# At -O2, GCC leaves PNG's filters scalar.
if(NOT OCRPREP_SANITIZE)
    set_source_files_properties(codecs/png_filter.c codecs/png_pixels.c codecs/png_write.c PROPERTIES COMPILE_OPTIONS -O3)
endif()
