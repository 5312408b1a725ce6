/* Writes pages, one at a time, in a label format, and counts what that format cannot hold. One thread at a time. */
#ifndef LABELS_WRITER_H
#define LABELS_WRITER_H

#include "core/page.h"
#include "settings/settings.h"
#include "store/store.h"

typedef struct label_writer label_writer;

typedef ocrprep_status label_sink(void *context, const void *bytes, size_t size, ocrprep_error *error);

typedef struct label_output {
    label_sink *sink; /* gets the bytes as each page ends; if NULL, files are written to `store` */
    void *context;
    const char *folder;      /* where the labels will lie, so that image paths can start there; may be NULL */
    ocrprep_store *store;    /* of that folder; the caller finishes it */
    bool to_named_file;      /* all pages go to the store's one file */
    bool adds_to_folder;     /* earlier runs' files for other pages stay, so a name that one of them has is not used */
    bool converts;           /* then what `tsv` leaves out is a loss too */
    const char *crop_folder; /* `tsv` puts this before each crop's name; may be NULL */
} label_output;

/* Refuses a name that is no format, and lists those that are. Fit for a setting's `check`. */
ocrprep_status label_format_check(const char *name, ocrprep_error *error);
/* True if a file of the format holds one page only: a sink then refuses a second page. */
bool label_format_needs_folder(const char *name);
bool label_format_wants_baselines(const char *name);

/* `settings` and the strings of `output` must outlive the writer. */
ocrprep_status label_writer_new(const char *format, const ocrprep_settings *settings, label_output output,
                                label_writer **writer, ocrprep_error *error);
/* Says what the next files are made from, for the store's record. Unless this is called, a page's file is made from
 * its image. `of_all` is for the files that hold all pages, and `of_page` may be 0. */
void label_writer_set_sources(label_writer *writer, uint64_t of_all, uint64_t of_page);
/* Fails if a file is in the way of that for this page or, with no image, of the list of types. */
ocrprep_status label_writer_check(label_writer *writer, const char *image, int page, ocrprep_error *error);
/* Whether a file's name is of the kind that the writer gives. */
bool label_writer_could_name(const label_writer *writer, const char *name);
/* `image` is how the labels name the page's image; NULL derives that from the page's source. Only `jsonl` keeps failed
 * pages and skipped regions, but a region marked `ignore` is written wherever the format has such a mark. */
ocrprep_status label_writer_add(label_writer *writer, const ocrprep_page *page, const char *image,
                                ocrprep_error *error);
/* Ends the output, and adds a line to `losses` for each kind of fact that was lost, such as
 * "icdar2015 cannot hold scores: 12 left out". */
ocrprep_status label_writer_finish(label_writer *writer, text_list *losses, ocrprep_error *error);
void label_writer_free(label_writer *writer);

#endif
