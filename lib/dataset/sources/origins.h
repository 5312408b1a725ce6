/* Where the images of a review folder came from. The folder's own list says so, wherever the folder is moved. */
#ifndef DATASET_SOURCES_ORIGINS_H
#define DATASET_SOURCES_ORIGINS_H

#include <jansson.h>
#include <limits.h>

#include "core/buffer.h"
#include "core/key_map.h"
#include "core/page.h"
#include "dataset/sources/names.h"

/* A record without regions for each image. It does not end in .jsonl, so that it is not taken for labels. */
#define ORIGINS_FILE "origins.list"

/* A page of a document. Start with {0}. */
typedef struct page_origin {
    char *source; /* the document's path; NULL if it is not known */
    int page;
    source_name name;          /* of the page's image, less its extension: "scan-3f9c21d07e-p2" */
    uint64_t content;          /* of the document; 0 if it is not known */
    char folder[NAME_MAX + 1]; /* the name of the document's folder, where `source` does not show it; or empty */
} page_origin;

/* Sets all but `content`. `source` is a path from the working folder. */
ocrprep_status origin_set(page_origin *page, const char *source, int number, ocrprep_error *error);
/* The name that the path and the number give. */
ocrprep_status origin_usual_name(const page_origin *page, source_name *name, ocrprep_error *error);
/* A hash that stands for the page, under any spelling of its document's path. It is ORIGIN_UNSURE if the content is not
 * known, and then only the name tells. */
uint64_t origin_key(const page_origin *page);
#define ORIGIN_UNSURE 1
/* Appends a line of the list. */
void origin_write(buffer *out, const page_origin *page);
void origin_free(page_origin *page);

/* The document and page that a record shows, for a review's image as for any other. It borrows its `source`. */
page_origin origin_of_record(const ocrprep_page *record);

/* Start with {0}. */
typedef struct origins {
    char *folder;    /* the one that origins_find() last looked in */
    json_t *records; /* their text, by the image's name */
    key_map pages;   /* origin_key() of each, and a hash of its document's file name and its page */
} origins;

/* Adds the pages of a list. */
ocrprep_status origins_read(origins *known, const char *path, ocrprep_error *error);
/* Whether the page is in one of those lists. It fills in the page's `content` if that is needed to tell. */
ocrprep_status origins_have(const origins *known, page_origin *page, bool *have, ocrprep_error *error);
/* The origin of an image, by the list in its folder. Its `source` stays NULL if it is in no list. */
ocrprep_status origins_find(origins *known, const char *image, page_origin *found, ocrprep_error *error);
void origins_free(origins *known);

/* Where the name of the file's own folder starts in the path, and its bytes: none for a bare name. */
const char *folder_name_in(const char *path, size_t *size);

#endif
