/* A blob is the shrunken core of a line or a word, as the detector marks it in a score map. Coordinates are the map's,
 * with (0, 0) at its outer corner. */
#ifndef DETECT_BLOBS_BLOB_H
#define DETECT_BLOBS_BLOB_H

#include "detect/score_maps.h"
#include "geometry/oriented_box.h"

typedef struct text_blob {
    span_list pixels;
    float area;            /* in pixels */
    float score;           /* their mean probability */
    ocrprep_point centre;  /* their mean */
    ocrprep_point along;   /* their long axis, of length 1 */
    float stretch;         /* length over thickness */
    ocrprep_point heading; /* the network's direction: of length 1 where it is sure, and 0 where it has no idea */
} text_blob;

typedef struct blob_list {
    text_blob *items;
    size_t count, capacity;
} blob_list;

void blob_list_free(blob_list *blobs);

/* Measures `pixels`, of which there is at least one. */
void blob_measure(const ocrprep_maps *maps, text_blob *blob);

/* The rectangle along `axis` that stands for the blob: as long as it, and as high as its spread. */
oriented_box blob_box(const text_blob *blob, ocrprep_point axis);

/* How far the text reaches beyond a blob of this length, on every side. */
float blob_growth(const text_blob *blob, float length, double expand);

#endif
