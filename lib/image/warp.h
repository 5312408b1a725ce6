/* Sampling an image at positions that a matrix or the caller gives. Whole coordinates are pixel centres. */
#ifndef IMAGE_WARP_H
#define IMAGE_WARP_H

#include "image/raster.h"
#include "kernels/sample.h"
#include "ocrprep/image_process.h"

/* Row-major: (x, y) goes to ((m0 x + m1 y + m2) / q, (m3 x + m4 y + m5) / q), where q = m6 x + m7 y + m8. */
typedef struct homography {
    double m[9];
} homography;

homography homography_of(ocrprep_matrix matrix);

static inline homography homography_shift(double x, double y)
{
    return (homography){{1, 0, x, 0, 1, y, 0, 0, 1}};
}

/* Each is false if there is no such matrix. */
bool homography_invert(const homography *matrix, homography *inverse);
/* Takes (0, 0), (width, 0), (width, height) and (0, height) to the four corners. */
bool homography_from_rectangle(double width, double height, const ocrprep_point corners[4], homography *matrix);
bool homography_from_points(const ocrprep_point from[4], const ocrprep_point to[4], homography *matrix);

/* Applies `second` to what `first` gives. */
homography homography_then(const homography *first, const homography *second);

/* Along each axis, when sampling at a position. */
static inline int filter_taps(image_filter filter)
{
    return filter == FILTER_NEAREST ? 1 : filter == FILTER_CUBIC ? 4 : 2;
}

typedef struct warp_options {
    image_filter filter; /* any but nearest and cubic is taken as linear */
    border_mode border;
    double fill[4]; /* for BORDER_CONSTANT; rounded and saturated for an 8-bit image */
} warp_options;

/* As OpenCV 5's warpAffine and warpPerspective, but `to_source` takes a target pixel to its place in the source. The
 * target has the source's channels and type, and its first row is row `target_top` of the whole output. */
void warp(raster source, const homography *to_source, const warp_options *options, raster target, int target_top);

/* Writes `count` pixels, of the source's channels and type, taken at (x[i], y[i]). Any position is safe, even NaN. */
void warp_points(raster source, const float *x, const float *y, int count, const warp_options *options, void *pixels);

#endif
