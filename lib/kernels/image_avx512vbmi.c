#include "kernels/image.h"
#include "kernels/vector/color.h"
#include "kernels/vector/normalize.h"
#include "kernels/vector/resize.h"
#include "kernels/vector/resize_floats.h"
#include "kernels/vector/sample.h"

const image_kernels image_avx512vbmi = IMAGE_KERNELS(vector);
