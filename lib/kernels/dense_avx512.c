#include "kernels/dense_avx512.h"

const dense_kernels dense_avx512 = {quantize, multiply, gelu, pick};
