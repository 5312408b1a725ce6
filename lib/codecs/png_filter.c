#include "codecs/png_filter.h"

#include <stdlib.h>

enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH };
enum { LARGEST_PIXEL = 8 };

/* Of the three neighbours, the nearest to left + up - corner. It has no branches, which noise would make costly. */
static inline int paeth(int left, int up, int corner)
{
    int off_left = abs(up - corner), off_up = abs(left - corner), off_corner = abs(left + up - 2 * corner);
    int other = off_up <= off_corner ? up : corner, off_other = off_up <= off_corner ? off_up : off_corner;
    return other ^ ((other ^ left) & -(off_left <= off_other));
}

/* With `filter` and `step` constant, the compiler keeps the pixel to the left in registers. */
__attribute__((always_inline)) static inline void add_predictions(int filter, uint8_t *restrict row,
                                                                  const uint8_t *restrict above, size_t size, int step)
{
    int left[LARGEST_PIXEL] = {0}, corner[LARGEST_PIXEL] = {0};
    for (size_t at = 0; at < size; at += step) {
#pragma GCC unroll 8
        for (int c = 0; c < step; c++) {
            int up = above[at + c];
            int prediction = filter == FILTER_SUB       ? left[c]
                             : filter == FILTER_AVERAGE ? (left[c] + up) >> 1
                                                        : paeth(left[c], up, corner[c]);
            left[c] = row[at + c] = (uint8_t)(row[at + c] + prediction);
            corner[c] = up;
        }
    }
}

__attribute__((always_inline)) static inline void add_for_step(int filter, uint8_t *restrict row,
                                                               const uint8_t *restrict above, size_t size, int step)
{
    if (step == 1)
        add_predictions(filter, row, above, size, 1);
    else if (step == 2)
        add_predictions(filter, row, above, size, 2);
    else if (step == 3)
        add_predictions(filter, row, above, size, 3);
    else if (step == 4)
        add_predictions(filter, row, above, size, 4);
    else if (step == 6)
        add_predictions(filter, row, above, size, 6);
    else
        add_predictions(filter, row, above, size, LARGEST_PIXEL);
}

bool png_unfilter(int filter, uint8_t *restrict row, const uint8_t *restrict above, size_t size, int step)
{
    switch (filter) {
    case FILTER_NONE:
        return true;
    case FILTER_SUB:
        add_for_step(FILTER_SUB, row, above, size, step);
        return true;
    case FILTER_UP:
        for (size_t at = 0; at < size; at++)
            row[at] += above[at];
        return true;
    case FILTER_AVERAGE:
        add_for_step(FILTER_AVERAGE, row, above, size, step);
        return true;
    case FILTER_PAETH:
        add_for_step(FILTER_PAETH, row, above, size, step);
        return true;
    default:
        return false;
    }
}

void png_filter_up(const uint8_t *row, const uint8_t *above, size_t size, uint8_t *restrict out)
{
    *out++ = FILTER_UP;
    for (size_t at = 0; at < size; at++)
        out[at] = (uint8_t)(row[at] - (above ? above[at] : 0));
}
