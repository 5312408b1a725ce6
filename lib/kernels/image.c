#include "kernels/image.h"

const image_kernels *image_kernels_for(cpu_level level)
{
    static const image_kernels scalar = IMAGE_KERNELS(scalar);
#if defined(__x86_64__) || defined(__aarch64__)
    if (level != CPU_SCALAR)
        return &vector_image_kernels;
#endif
    (void)level;
    return &scalar;
}
