#include "detect/window.h"

#include <math.h>

#include "core/error.h"
#include "core/memory.h"
#include "detect/ink/patch.h"

ocrprep_status window_cut(ocrprep_view image, oriented_box box, float where, float *values, ocrprep_error *error)
{
    float step = fmaxf(box.height, 1) / WINDOW_HEIGHT;
    int width = (int)CLAMP(rintf(box.length / step), 2, WINDOW_WIDTH);
    box.centre = box_to_page(&box, fmaxf(box.length - width * step, 0) * (where - 0.5f), 0);
    box.length = width * step;
    ocrprep_image *patch;
    TRY(patch_cut(image, &box, width, WINDOW_HEIGHT, &patch, error));

    int sum = 0, squares = 0, start = (width - (WINDOW_WIDTH - width) / 2 % width) % width;
    for (int y = 0; y < WINDOW_HEIGHT; y++) {
        for (int x = 0, from = start; x < WINDOW_WIDTH; x++, from = from + 1 == width ? 0 : from + 1) {
            int value = image_row(patch, y)[from];
            values[y * WINDOW_WIDTH + x] = value;
            sum += value;
            squares += value * value;
        }
    }
    ocrprep_image_free(patch);
    double mean = (double)sum / WINDOW_SIZE, deviation = sqrt(fmax((double)squares / WINDOW_SIZE - mean * mean, 0));
    float shift = mean, gain = 1 / (deviation + 4);
    for (int i = 0; i < WINDOW_SIZE; i++)
        values[i] = (values[i] - shift) * gain;
    return OCRPREP_OK;
}
