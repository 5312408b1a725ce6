# qpdf is opened on first use, so the build takes only its headers.
pkg_check_modules(qpdf REQUIRED libqpdf>=11)
target_include_directories(objects SYSTEM PUBLIC ${qpdf_INCLUDE_DIRS})
string(REGEX REPLACE "[.].*" "" qpdf_major ${qpdf_VERSION})
math(EXPR qpdf_abi "${qpdf_major} + 18") # qpdf 11 is libqpdf.so.29
set_source_files_properties(searchable/qpdf.c PROPERTIES COMPILE_DEFINITIONS QPDF_ABI="${qpdf_abi}")
