#include "kernels/dense_avx512.h"

const dense_kernels dense_avx512vnni = {quantize, multiply, gelu, pick};
