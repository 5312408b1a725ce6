/* Telling the images that ocrprep made from new scans. A name alone never does that: some record must say that the
 * folder is ours. */
#ifndef BATCH_INPUTS_OWN_COPIES_H
#define BATCH_INPUTS_OWN_COPIES_H

#include "store/file_record.h"

/* What is known of one folder. Start with {0}. */
typedef struct folder_records {
    bool is_output;   /* it is an output folder itself */
    bool in_output;   /* it is one, or lies in one */
    bool has_origins; /* it holds the images of a review */
    file_record files;
} folder_records;

typedef enum copy_kind {
    COPY_NONE,
    COPY_OF_PAGE,     /* a crop, a drawing, the image of a page, or a file that goes with one */
    COPY_RESULT,      /* an image that `transform` made, unchanged */
    COPY_OF_DOCUMENT, /* an unchanged searchable PDF that `read` made */
} copy_kind;

/* `parent` is that of the folder above, or NULL if that has not been looked at. */
ocrprep_status folder_records_read(folder_records *records, const char *folder, const folder_records *parent,
                                   ocrprep_error *error);
/* False if no file in the folder can be a copy. */
bool folder_may_hold_copies(const folder_records *records);
/* For a file of that folder. */
ocrprep_status copy_kind_of(const folder_records *records, const char *path, copy_kind *kind, ocrprep_error *error);
/* For a file that may be on record as a result, under a name that can lead into a folder below. */
ocrprep_status result_kind_of(const folder_records *records, const char *name, const char *path, copy_kind *kind,
                              ocrprep_error *error);
/* Whether a name is that of a store's record, or of a file that is being written. */
bool name_is_bookkeeping(const char *name);
void folder_records_free(folder_records *records);

#endif
