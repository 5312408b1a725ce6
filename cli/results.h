/* What the commands share that write their own files, which they do through ocrprep/store.h. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include <ocrprep/image.h>
#include <ocrprep/store.h>

#define OVERWRITE_HELP "replace files that are in the way; an input is never replaced"

/* Opens the store. From here on, a reader of standard output that goes away no longer ends the program, which would
 * leave the files unfinished. */
ocrprep_status results_open(const char *path, unsigned flags, ocrprep_store **store, ocrprep_error *error);
ocrprep_status results_write_tensor(ocrprep_store *store, const char *name, const char *input,
                                    const ocrprep_tensor *tensor, ocrprep_error *error);
/* Finishes the store, and reports its messages. */
ocrprep_status results_finish(ocrprep_store *store, ocrprep_error *error);

/* The names that a run has given out. Start with {0}. */
typedef struct result_names {
    void *tree;
} result_names;

/* STEM.EXTENSION, with "-pPAGE" after the input's stem unless `page` is 0, and "-2", "-3" and so on if another result
 * or an input has that name. It is valid until the names are freed; NULL if memory ran out. */
const char *result_name(result_names *given, ocrprep_store *store, const char *input, int page, const char *extension);
void result_names_free(result_names *given);

#endif
