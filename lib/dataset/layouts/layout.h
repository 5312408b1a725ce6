/* How an output folder is laid out. A layout is one file in layouts/ and one row in layout.c.
 *
 * It works in two phases, and so gets --resume and --shard for nothing. For each page, on any thread or machine, it
 * turns the crops into files. The last pass then shows it every record, in order, to write what spans pages. That pass
 * may be repeated at any time, so it must depend only on the settings, the records, their notes and the pages' files.
 */
#ifndef DATASET_LAYOUTS_LAYOUT_H
#define DATASET_LAYOUTS_LAYOUT_H

#include "dataset/layouts/samples.h"
#include "dataset/page/crop_files.h"

/* Something that the last pass makes. Any of the functions may be NULL. */
typedef struct indexer {
    size_t state_size; /* `state` is this many bytes, zeroed at the start */
    ocrprep_status (*begin)(void *state, index_files *pass, ocrprep_error *error);
    /* Failed pages come too. `notes` may be NULL. A change to the page shows in the manifest, but not in the journal.
     */
    ocrprep_status (*add)(void *state, index_files *pass, ocrprep_page *page, const json_t *notes,
                          ocrprep_error *error);
    sample_visitor *add_sample; /* after `add`, for each of the page's samples */
    ocrprep_status (*finish)(void *state, index_files *pass, ocrprep_error *error);
    void (*release)(void *state); /* also after a failure, even one before `begin` */
} indexer;

/* In a layout of whole pages, the path of the page's image. */
#define PAGE_IMAGE_NOTE "image"

/* The `lists` of a layout whose files are named after the splits. */
#define LISTS_NAMED(after)                       \
    {                                            \
        "train" after, "val" after, "test" after \
    }

typedef enum text_need {
    TEXT_UNUSED,
    TEXT_OPTIONAL, /* needed only on a page that was given texts */
    TEXT_NEEDED,
} text_need;

typedef struct layout {
    const char *name;
    text_need text;
    bool in_drawing_order;          /* of right-to-left labels: see label_order.h */
    const char *forbidden;          /* bytes of a text that it writes as spaces, or NULL */
    const char *text_extension;     /* of a file beside each crop, or NULL */
    size_t stock_limit;             /* its trainers drop longer texts unless they are told not to; or 0 */
    const char *margin;             /* the default of --margin, where its trainer needs another; or NULL */
    const char *lists[SPLIT_COUNT]; /* for each split, the first file that the last pass writes; or NULL */
    /* Adds the texts in such a file, which someone has edited, to *texts, by their crops' names. May be NULL. */
    ocrprep_status (*read_texts)(char *list, json_t **texts, ocrprep_error *error);
    /* Refuses settings that do not suit it, before any work. May be NULL. */
    ocrprep_status (*check)(const ocrprep_settings *settings, ocrprep_error *error);
    /* The `crop` of the region at `index`, as a new string. NULL in a layout of whole pages. */
    char *(*name_crop)(const page_output *output, size_t index);
    /* Adds the page's files. If crops are named, each region that is not skipped has its `crop`, and has been cut. */
    ocrprep_status (*write_page)(page_output *output, ocrprep_error *error);
    indexer index;
} layout;

/* The layout that the settings name, if they suit it. */
ocrprep_status layout_find(const ocrprep_settings *settings, const layout **found, ocrprep_error *error);

/* Names in the output folder that a data set from elsewhere may have too, ending in NULL. */
const char *const *layout_fixed_names(const layout *chosen);

/* For `read_texts`: sets a member of an object, which is made if it is NULL. */
ocrprep_status texts_set(json_t **texts, const char *key, const char *text, ocrprep_error *error);
/* These return new strings, or NULL if memory ran out. */

/* The layout's name for a crop or, if that lacks a label that it needs, one in UNLABELLED_FOLDER. */
char *layout_name_crop(const layout *chosen, const page_output *output, size_t index);
/* Such as "scan-3f9c21d07e-p2-0001.png". */
char *bare_crop_name(const page_output *output, size_t index);
/* That name behind `before` and, unless `after` is NULL, the page's split and `after`. */
char *flat_crop_name(const page_output *output, size_t index, const char *before, const char *after);
/* The default layout's name for a crop: "crops/scan-3f9c21d07e/p2-0001.png". */
char *crops_name_crop(const page_output *output, size_t index);

#endif
