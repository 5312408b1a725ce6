#ifndef DATASET_PAGE_SHARPNESS_H
#define DATASET_PAGE_SHARPNESS_H

#include "ocrprep/image.h"

/* The share of the image's contrast that its edges cross in one pixel: 1 for a clean step, 1/n for a ramp of n pixels,
 * and 0 for a blank. It is the lower of across and down, since motion blurs only one of them. */
double image_sharpness(ocrprep_view image);

#endif
