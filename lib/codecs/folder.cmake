pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET libjpeg)
target_link_libraries(objects PUBLIC PkgConfig::jpeg)

# These are loaded at first use, so the build takes only their headers.
pkg_check_modules(lazy_codecs REQUIRED libtiff-4>=4.5 libheif>=1.15 libopenjp2>=2.5)
target_include_directories(objects SYSTEM PUBLIC ${lazy_codecs_INCLUDE_DIRS})

# At -O2, GCC leaves PNG's filters scalar, and Deflate's inner loops rolled.
if(NOT OCRPREP_SANITIZE)
    set_source_files_properties(codecs/png_filter.c codecs/png_pixels.c codecs/deflate.c PROPERTIES COMPILE_OPTIONS -O3)
endif()
