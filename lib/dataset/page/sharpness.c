#include "dataset/page/sharpness.h"

#include <math.h>
#include <stdlib.h>

#include "core/image.h"
#include "core/memory.h"

/* The mean step between neighbours, weighted by its square so that the paper's noise hardly counts. */
static double typical_step(ocrprep_view image, int right, int down)
{
    uint64_t squares = 0, cubes = 0;
    for (int y = down; y < image.height; y++) {
        const uint8_t *before = view_row(image, y - down), *after = view_row(image, y) + (size_t)right * image.channels;
        for (size_t i = 0; i < (size_t)(image.width - right) * image.channels; i++) {
            uint64_t step = (uint64_t)abs(after[i] - before[i]);
            squares += step * step;
            cubes += step * step * step;
        }
    }
    return squares > 0 ? (double)cubes / (double)squares : NAN;
}

/* Of the channel that has most. */
static int contrast(ocrprep_view image)
{
    int most = 0;
    for (int c = 0; c < image.channels; c++) {
        int darkest = 255, lightest = 0;
        for (int y = 0; y < image.height; y++) {
            for (int x = 0; x < image.width; x++) {
                int value = view_row(image, y)[(size_t)x * image.channels + c];
                darkest = MIN(darkest, value);
                lightest = MAX(lightest, value);
            }
        }
        most = MAX(most, lightest - darkest);
    }
    return most;
}

double image_sharpness(ocrprep_view image)
{
    int range = contrast(image);
    /* fmin() passes over a direction that has no edges. */
    return range > 0 ? fmin(typical_step(image, 1, 0), typical_step(image, 0, 1)) / range : 0;
}
