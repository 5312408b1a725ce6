/* Runs a table of passes over the boxes of a page. */
#ifndef DETECT_REFINE_H
#define DETECT_REFINE_H

#include "detect/text_page.h"
#include "detect/tracer.h"

typedef ocrprep_status pass_function(text_page *page, ocrprep_error *error);

typedef enum pass_levels {
    LINES_ONLY = 1 << LEVEL_LINE,
    WORDS_ONLY = 1 << LEVEL_WORD,
    BOTH_LEVELS = LINES_ONLY | WORDS_ONLY,
} pass_levels;

typedef struct text_pass {
    const char *name; /* for --skip-pass, --trace and a region's "dropped_by" */
    pass_function *run;
    pass_levels levels;
    const char *reason; /* why it drops a box; NULL if it only removes boxes that it replaces */
} text_pass;

/* Stands for the network in `decided_by`, until a pass decides otherwise. */
extern const text_pass detector_pass;

/* The row whose name is these `length` bytes, or -1. */
int pass_row(const text_pass *passes, const char *name, size_t length);

/* Runs each row, up to one with no name, that is for the page's level and is not skipped. Before each, the index is
 * built anew; after each, the boxes that it decided are noted, and those that it removed are swept away. */
ocrprep_status refine(text_page *page, const text_pass *passes, const tracer *trace, ocrprep_error *error);

#endif
