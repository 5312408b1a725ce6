# These programs hold the library's code themselves, and so look for ocrprep-pdf from their own folder.
file(CREATE_LINK ../libocrprep ${CMAKE_CURRENT_BINARY_DIR}/libocrprep SYMBOLIC)
