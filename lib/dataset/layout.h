/* How an output folder is laid out. A layout is one file in layouts/ and one row in layout.c.
 *
 * It works in two phases, and so gets --resume and --shard for nothing. For each page, on any thread or machine, it
 * turns the crops into files. The last pass then shows it every record, in order, to gather what spans pages. That pass
 * may be repeated at any time, so it must depend only on the settings, the records, their notes and the pages' files.
 */
#ifndef DATASET_LAYOUT_H
#define DATASET_LAYOUT_H

#include "dataset/gathering.h"
#include "dataset/page_output.h"

/* Something that the last pass makes. Any of the functions may be NULL. */
typedef struct gatherer {
    size_t state_size; /* `state` is this many bytes, zeroed at the start */
    ocrprep_status (*begin)(void *state, gathering *pass, ocrprep_error *error);
    /* Failed pages come too. `notes` may be NULL. A change to the page shows in the manifest, but not in the journal.
     */
    ocrprep_status (*add)(void *state, gathering *pass, ocrprep_page *page, const json_t *notes, ocrprep_error *error);
    ocrprep_status (*finish)(void *state, gathering *pass, ocrprep_error *error);
    void (*release)(void *state); /* also after a failure, even one before `begin` */
} gatherer;

typedef struct layout {
    const char *name;
    /* Refuses settings that do not suit it, before any work. May be NULL. */
    ocrprep_status (*check)(const ocrprep_settings *settings, ocrprep_error *error);
    /* The `crop` of the region at `index`, as a new string; NULL if memory ran out. */
    char *(*name_crop)(const page_output *output, size_t index);
    /* Adds the page's files. Each region that is not skipped has its `crop` and its `pixels`. */
    ocrprep_status (*write_page)(page_output *output, ocrprep_error *error);
    gatherer gather;
} layout;

/* The layout that the settings name, if they suit it. */
ocrprep_status layout_find(const ocrprep_settings *settings, const layout **found, ocrprep_error *error);

/* The default layout's name for a crop: "crops/scan-3f9c21d07e/p2-0001.png". */
char *crops_name_crop(const page_output *output, size_t index);

#endif
