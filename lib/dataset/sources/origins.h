/* Where the images of a review folder came from. The folder's own list says so, wherever the folder is moved. */
#ifndef DATASET_SOURCES_ORIGINS_H
#define DATASET_SOURCES_ORIGINS_H

#include <jansson.h>

#include "core/buffer.h"
#include "core/page.h"
#include "dataset/sources/names.h"

/* A record without regions for each image. It does not end in .jsonl, so that it is not taken for labels. */
#define ORIGINS_FILE "origins.list"

/* Start with {0}. */
typedef struct origins {
    char *folder;    /* the one that origins_find() last looked in */
    json_t *records; /* their text, by the image's name */
} origins;

/* The document and page that a record shows, for a review's image as for any other. It borrows its `source`. */
ocrprep_page origin_of(const ocrprep_page *page);
/* The name of a page's image, less ".png": "scan-3f9c21d07e-p2". */
ocrprep_status origin_name(const ocrprep_page *origin, source_name *name, ocrprep_error *error);
/* Appends a line of the list. */
void origin_write(buffer *out, const ocrprep_page *origin);

/* Adds the pages of a list. */
ocrprep_status origins_read(origins *known, const char *path, ocrprep_error *error);
bool origins_have(const origins *known, const source_name *name);
/* The source and page number of an image, as a new record, by the list in its folder; NULL if it is in no list. */
ocrprep_status origins_find(origins *known, const char *image, ocrprep_page **origin, ocrprep_error *error);
/* Whether an image is named as those of a review are. */
bool looks_reviewed(const char *image);
void origins_free(origins *known);

#endif
