/* A kernel is the shrunken core of a line or a word that the detector marks. Coordinates are the map's, with (0, 0) at
 * its outer corner. */
#ifndef DETECT_TEXT_KERNEL_H
#define DETECT_TEXT_KERNEL_H

#include "core/polygon.h"
#include "detect/score_maps.h"
#include "geometry/oriented_box.h"

typedef struct text_kernel {
    span_list pixels;
    float area;            /* in pixels */
    float score;           /* their mean probability */
    ocrprep_point centre;  /* their mean */
    ocrprep_point along;   /* their long axis, of length 1 */
    float stretch;         /* length over thickness */
    ocrprep_point heading; /* the network's direction: of length 1 where it is sure, and 0 where it has no idea */
} text_kernel;

typedef struct kernel_list {
    text_kernel *items;
    size_t count, capacity;
} kernel_list;

void kernel_list_free(kernel_list *kernels);

/* Adds a kernel for each connected part of the pixels that lie above the threshold in `maps->text`. Lines that have run
 * together are parted where the map is weakest. */
ocrprep_status kernels_find(const ocrprep_maps *maps, const span_list *pixels, double threshold, double expand,
                            kernel_list *kernels, ocrprep_error *error);

/* Measures `pixels`, of which there is at least one. */
void kernel_measure(const ocrprep_maps *maps, text_kernel *kernel);

/* The rectangle along `axis` that stands for the kernel: as long as it, and as high as its spread. */
oriented_box kernel_box(const text_kernel *kernel, ocrprep_point axis);

/* How far the text reaches beyond a kernel of this length, on every side. */
float kernel_growth(const text_kernel *kernel, float length, double expand);

/* If the kernel bends, gives the outline of its text: n points along the top, then n back along the bottom. */
ocrprep_status kernel_band(const text_kernel *kernel, const oriented_box *box, double expand, polygon *band,
                           ocrprep_error *error);
/* The same, for a kernel that lies on a circle and goes a long way round it. */
ocrprep_status kernel_arc(const text_kernel *kernel, ocrprep_point axis, double expand, polygon *band,
                          ocrprep_error *error);

#endif
