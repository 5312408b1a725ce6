/* The files of one page. They are made in memory, and then stored together by output_commit(). */
#ifndef DATASET_PAGE_PAGE_OUTPUT_H
#define DATASET_PAGE_PAGE_OUTPUT_H

#include <jansson.h>

#include "core/buffer.h"
#include "core/page.h"
#include "core/threads.h"
#include "dataset/sources/origins.h"
#include "settings/settings.h"

typedef struct page_file {
    char *path; /* relative to the output folder; no tab, colon or line end */
    buffer bytes;
    uint64_t content; /* their hash, once the page is being stored */
} page_file;

typedef struct page_output {
    const ocrprep_settings *settings;
    thread_pool *pool;
    const char *name; /* the source's: see dataset/sources/names.h */
    ocrprep_page *page;
    const page_origin *document; /* that of which the source is a page image, or the source itself */
    uint64_t split_hash;
    ocrprep_view image; /* the whole page */
    bool is_proposal;   /* its regions were offered in an editor, and nobody has confirmed them */
    json_t *notes;      /* NULL, or an object that the journal keeps beside the record, for the last pass */
    struct {
        page_file *items;
        size_t count, capacity;
    } files;
    struct {
        buffer *items;
        uint64_t *pixel_hashes; /* NULL unless settings_compare_pixels() */
        size_t count;
    } encoded; /* by region, if crop_files_cut() ran */
} page_output;

/* Adds an empty file and gives its bytes to fill, valid until the next file is added. */
ocrprep_status page_output_add(page_output *output, const char *path, buffer **bytes, ocrprep_error *error);
/* Takes over `value`, which is NULL if memory ran out. */
ocrprep_status page_output_note(page_output *output, const char *key, json_t *value, ocrprep_error *error);
/* Frees all that was made. */
void page_output_clear(page_output *output);

#endif
