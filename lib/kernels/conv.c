/* The choice among the levels of the network kernels. */
#include "kernels/conv.h"

const conv_kernels *conv_kernels_for(cpu_level level)
{
#if defined(__x86_64__)
    if (level == CPU_AVX512_VNNI || level == CPU_AVX512_VBMI)
        return &conv_avx512vnni;
    if (level == CPU_AVX512)
        return &conv_avx512;
    if (level == CPU_AVX2)
        return &conv_avx2;
#elif defined(__aarch64__)
    if (level == CPU_NEON)
        return &conv_neon;
#endif
    (void)level;
    return &conv_scalar;
}
