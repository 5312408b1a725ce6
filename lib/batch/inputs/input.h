/* One input of a batch: a file with all its pages or, where labels lead, one labelled page. */
#ifndef BATCH_INPUTS_INPUT_H
#define BATCH_INPUTS_INPUT_H

#include "batch/inputs/walk.h"
#include "codecs/document.h"
#include "dataset/folder/output.h"
#include "dataset/sources/names.h"
#include "dataset/sources/origins.h"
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
    shared_document *shared;   /* NULL if the document is the input's own */
    int64_t position;          /* in the list of all shards' inputs */
    page_origin document_page; /* the page that it is an image of, if it is one; otherwise itself */
    bool is_page_image;        /* a list of origins says that it is one */
    uint64_t shown_document;   /* document_key() of that page's document, by that list or by the file's name; or 0 */
    uint64_t format_1_labels;  /* a hash of the labels, as the stamps of format 1 have it */

    /* The feed sets these from its path, and with an output folder identities_settle() has the last word. */
    source_name name;
    uint64_t split_hash;
    input_id id;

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
/* Whether it starts as an image or a PDF does. Nothing is decoded. */
ocrprep_status input_is_image(const input *source, bool *is_image, ocrprep_error *error);
/* See store/content.h. Other files than images are not read, and a label file or folder that cannot be read counts as
 * missing. */
ocrprep_status input_content(const input *source, uint64_t *content, ocrprep_error *error);
/* Sets `document`. */
ocrprep_status input_open(input *source, const ocrprep_settings *settings, ocrprep_error *error);
/* A document apart from the input's, which the caller frees. */
ocrprep_status input_open_document(const input *source, const ocrprep_settings *settings, ocrprep_document **document,
                                   ocrprep_error *error);

#endif
