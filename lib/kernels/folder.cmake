# A kernel file's name gives its instruction set. Only that file is compiled with it, and only on its architecture.
file(GLOB avx2 CONFIGURE_DEPENDS kernels/*_avx2.c)
file(GLOB avx512 CONFIGURE_DEPENDS kernels/*_avx512*.c)
file(GLOB vnni CONFIGURE_DEPENDS kernels/*_avx512vnni.c)
file(GLOB vbmi CONFIGURE_DEPENDS kernels/*_avx512vbmi.c)
file(GLOB neon CONFIGURE_DEPENDS kernels/*_neon.c)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(${avx2} PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-mf16c")
    set_source_files_properties(${avx512} PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512bw;-mavx512dq;-mavx512vl;-mfma")
    set_property(SOURCE ${vnni} APPEND PROPERTY COMPILE_OPTIONS -mavx512vnni)
    set_property(SOURCE ${vbmi} APPEND PROPERTY COMPILE_OPTIONS -mavx512vbmi)
else()
    set_source_files_properties(${avx2} ${avx512} PROPERTIES HEADER_FILE_ONLY ON)
endif()
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set_source_files_properties(${neon} PROPERTIES HEADER_FILE_ONLY ON)
endif()

# At -O2 the compiler unrolls the vector kernels by itself, and instrumenting them then takes ten times as long.
if(OCRPREP_SANITIZE)
    set_property(SOURCE ${avx2} ${avx512} ${neon} APPEND PROPERTY COMPILE_OPTIONS -O1)
    target_compile_definitions(objects PUBLIC KERNELS_SANITIZED)
    if(CMAKE_C_COMPILER_ID STREQUAL GNU) # it cannot see that a rolled loop fills an array
        set_property(SOURCE ${avx2} ${avx512} ${neon} APPEND PROPERTY COMPILE_OPTIONS -Wno-maybe-uninitialized)
    endif()
endif()
