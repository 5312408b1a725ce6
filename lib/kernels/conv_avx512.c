#include "kernels/conv_avx512.h"

const conv_kernels conv_avx512 = CONV_VECTOR_KERNELS("avx512");
