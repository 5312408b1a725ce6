/* One input of a batch: a file with all its pages or, where labels lead, one labelled page. */
#ifndef BATCH_INPUT_H
#define BATCH_INPUT_H

#include "batch/walk.h"
#include "codecs/document.h"
#include "dataset/folder/output.h"
#include "dataset/sources/names.h"
#include "labels/reader.h"

/* An open document, which the labelled pages of one file share: finding the pages of a long one takes time. */
typedef struct shared_document {
    atomic_int users;
    pthread_mutex_t lock;
    char *path;
    ocrprep_document *document; /* NULL until one of its users has opened it */
} shared_document;

/* NULL if memory ran out. */
shared_document *shared_document_new(const char *path);
void shared_document_release(shared_document *shared);

typedef struct input {
    /* What the feed sets. */
    found_file file;
    label_item *labels; /* NULL without labels */
    buffer content;     /* the file's bytes, if it is a stream or lies in the labels */
    bool in_memory;
    shared_document *shared; /* NULL if the document is the input's own */
    source_name name;
    input_id id;
    int64_t place; /* in the list of all shards' inputs */

    bool passed_over;
    char *remark;          /* a line for the user, or NULL */
    ocrprep_error failure; /* why it cannot be opened: its one record says so */
    bool crashed;
    bool replaced; /* it has changed, so an earlier run's results for it were removed */

    ocrprep_document *document; /* NULL unless some page is to be decoded */
    page_numbers pages;
    size_t delivered;
} input;

/* Takes over the path. NULL if memory ran out. */
input *input_new(found_file file);
/* Frees what only the work on its pages needs. */
void input_close(input *source);
void input_free(input *source);

ocrprep_status input_remark(input *source, ocrprep_error *error, const char *format, ...) PRINTF_LIKE(3);
/* Sets `document`. */
ocrprep_status input_open(input *source, const ocrprep_settings *settings, ocrprep_error *error);
/* A document apart from the input's, which the caller frees. */
ocrprep_status input_open_document(const input *source, const ocrprep_settings *settings, ocrprep_document **document,
                                   ocrprep_error *error);

#endif
