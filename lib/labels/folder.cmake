# Only libxml2's headers are used here: html.c loads the library when it meets hOCR.
pkg_check_modules(libxml2 REQUIRED libxml-2.0)
target_include_directories(objects SYSTEM PRIVATE ${libxml2_INCLUDE_DIRS})
