/* Samples are what a recogniser trains on: each crop that is neither skipped nor set apart, and its copies. */
#ifndef DATASET_LAYOUTS_SAMPLES_H
#define DATASET_LAYOUTS_SAMPLES_H

#include "dataset/layouts/index_files.h"
#include "dataset/page/page_output.h"

/* Where crops are set apart that lack the label which their layout needs. */
#define UNLABELLED_FOLDER "unlabelled/"

/* Names a page's pack, in which each crop is a line of its size, a space and its name, and then its bytes. */
#define PACK_NOTE "pack"

/* White space alone is no text. */
bool region_has_text(const ocrprep_region *region);
/* Whether a trainer may learn from texts of this origin. `is_requested` if this run was told to make or take them. */
bool origin_is_accepted(const dataset_settings *settings, const char *origin, bool is_requested);
/* Whether it has a text that a trainer may learn from. Only while its page is being worked on. */
bool region_has_label(const dataset_settings *settings, const ocrprep_region *region);
bool region_is_set_apart(const ocrprep_region *region);
bool region_is_sample(const ocrprep_region *region);
/* Takes its crop's name and its copies out of the record. The copies must hold no pixels. */
void region_forget_crops(ocrprep_region *region);

/* For the layouts that keep crops inside a larger file, which only the last pass can write: adds the page's samples
 * as one file beside the journals. */
ocrprep_status samples_pack(page_output *output, ocrprep_error *error);

typedef struct sample {
    const ocrprep_page *page;
    const ocrprep_region *region;
    split_part split;
    char **crop;       /* the name in the record, which a layout may replace */
    const char *text;  /* in the layout's order; NULL if it has none */
    const char *bytes; /* the encoded image, if the page's samples were packed */
    size_t size;
} sample;

typedef ocrprep_status sample_visitor(void *state, index_files *pass, const sample *item, ocrprep_error *error);
ocrprep_status samples_visit(index_files *pass, ocrprep_page *page, const json_t *notes, sample_visitor *visit,
                             void *state, ocrprep_error *error);

/* Appends the JSON members that say where a sample came from, with no comma before or after. */
void sample_add_origin(buffer *out, const sample *item);
/* Appends the text with a space for each of the `forbidden` bytes, and for each CR LF. */
void text_add_plain(buffer *out, const char *text, const char *forbidden);

#endif
