#include "kernels/image.h"

const image_kernels *image_kernels_for(cpu_level level)
{
    static const image_kernels scalar = IMAGE_KERNELS(scalar);
#if defined(__x86_64__)
    if (level == CPU_AVX512_VBMI)
        return &image_avx512vbmi;
    if (level == CPU_AVX512 || level == CPU_AVX512_VNNI)
        return &image_avx512;
    if (level == CPU_AVX2)
        return &image_avx2;
#elif defined(__aarch64__)
    if (level == CPU_NEON)
        return &image_neon;
#endif
    (void)level;
    return &scalar;
}
