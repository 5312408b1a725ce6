/* Resizing 8-bit rows: first along each row into 16-bit sums, then down the columns. Every level gives the same bytes.
 */
#ifndef KERNELS_RESIZE_H
#define KERNELS_RESIZE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WINDOW_BYTES = 16,
    WINDOW_GROUP = 8, /* windows that a vector kernel takes in one step */
    SUMS_SLACK = 64,  /* a row of sums has room for this many more, which kernels may use */
    BLEND_SHIFT = 20, /* of blend_taps: 6 fractional bits in the sums and 14 in the weights */
};

/* The same filter arranged for byte shuffles. A window is 16 source bytes that hold the first pair of taps of `lanes`
 * neighbouring outputs; each later pair lies two pixels further on. No window reaches beyond the row. */
typedef struct filter_windows {
    int lanes;         /* 0 if the row is too short for windows */
    int count;         /* a multiple of WINDOW_GROUP */
    int32_t *offsets;  /* [window] */
    uint8_t *shuffles; /* [window][16]: widens each tap to 16 bits or, with one tap, just picks it */
    int16_t *weights;  /* [group][pair][window in the group][lane 0..3][2] */
} filter_windows;

/* Sample c of output pixel x is (bias + the sum over t of weights[x][t] * row[first[x] + t][c]) >> shift. */
typedef struct row_filter {
    int width, source_width, channels;
    int taps; /* all inside the row */
    int32_t *first;
    int16_t *weights; /* NULL for pick_row */
    int bias, shift;
    filter_windows windows;
} row_filter;

/* Fills in `windows` from the rest. False if memory ran out. */
bool row_filter_add_windows(row_filter *filter);
void row_filter_free(row_filter *filter);

/* Copies the first tap of each output pixel. */
typedef void pick_row_kernel(const row_filter *filter, const uint8_t *row, uint8_t *out);
/* Two rows at once, since reading the tables is most of the work. The next two that will be asked for lie `ahead` bytes
 * on; that is only a hint for the cache. */
typedef void filter_rows_kernel(const row_filter *filter, const uint8_t *const rows[2], int16_t *const sums[2],
                                size_t ahead);
/* Weighs `taps` rows of sums, an even number, into `count` bytes. */
typedef void blend_kernel(const int16_t *const *sums, const int16_t *weights, int taps, uint8_t *out, int count);

pick_row_kernel pick_row_scalar;
filter_rows_kernel filter_rows_scalar;
blend_kernel blend_taps_scalar;
/* Two taps, truncated as OpenCV's linear filter does it: 7 fractional bits in the sums and 11 in the weights. */
blend_kernel blend_linear_scalar;

/* The rounded means of `count` squares of 2 x 2 pixels: what the linear and area filters give at half size. */
typedef void halve_kernel(const uint8_t *upper, const uint8_t *lower, int channels, int count, uint8_t *out);
halve_kernel halve_rows_scalar;

/* pick_row_scalar from this output pixel on. */
void pick_row_from(const row_filter *filter, const uint8_t *row, uint8_t *out, int x);

#endif
