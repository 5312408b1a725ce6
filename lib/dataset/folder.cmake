# At -O2, GCC leaves the loops over a crop's pixels scalar.
if(NOT OCRPREP_SANITIZE)
    set_source_files_properties(dataset/page/degrade.c dataset/page/ink_plane.c PROPERTIES COMPILE_OPTIONS -O3)
endif()
