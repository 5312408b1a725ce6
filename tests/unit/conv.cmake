# SIMDe builds AVX-512 from AVX2, whose fused multiply-add keeps every bit the same. Optimising that takes long.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(test_conv_avx512 PRIVATE -mavx2 -mfma -O0 -Wno-psabi)
endif()
