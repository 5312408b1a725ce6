/* The files of one page. They are made in memory, and then stored together by output_commit(). */
#ifndef DATASET_PAGE_OUTPUT_H
#define DATASET_PAGE_OUTPUT_H

#include <jansson.h>

#include "core/buffer.h"
#include "core/page.h"
#include "core/threads.h"
#include "settings/settings.h"

typedef struct page_file {
    char *path; /* relative to the output folder; no tab or line end */
    buffer bytes;
} page_file;

typedef struct page_output {
    const ocrprep_settings *settings;
    thread_pool *pool;
    const char *name; /* the source's: see dataset/names.h */
    ocrprep_page *page;
    ocrprep_view image; /* the whole page */
    json_t *notes;      /* NULL, or an object that the journal keeps beside the record, for the last pass */
    struct {
        page_file *items;
        size_t count, capacity;
    } files;
} page_output;

/* Adds an empty file and gives its bytes to fill, valid until the next file is added. */
ocrprep_status page_output_add(page_output *output, const char *path, buffer **bytes, ocrprep_error *error);
/* Adds a file for the `pixels` of each region and copy that has a `crop`, under that name. */
ocrprep_status page_output_add_crops(page_output *output, ocrprep_error *error);
/* Appends the image in the crops' file format. */
ocrprep_status crop_encode(const output_settings *settings, ocrprep_view image, buffer *out, ocrprep_error *error);
/* Takes over `value`, which is NULL if memory ran out. */
ocrprep_status page_output_note(page_output *output, const char *key, json_t *value, ocrprep_error *error);
/* Frees the files and the notes. */
void page_output_clear(page_output *output);

/* "png" or "jpg". */
const char *crop_extension(const ocrprep_settings *settings);

#endif
