/* Reads a label file, or a folder of them, a page at a time:
 *
 *     label_reader_new, label_reader_offer for each input
 *     while label_reader_next gives an item:
 *         decode page `number` of its page's `source`; label_settle; label_make_bands; label_item_free
 */
#ifndef LABELS_READER_H
#define LABELS_READER_H

#include "codecs/document.h"
#include "core/buffer.h"
#include "core/page.h"
#include "labels/images/name_index.h"
#include "settings/settings.h"

typedef struct label_reader label_reader;

/* What label_settle() needs to know about a region beyond its record. */
typedef struct label_note {
    size_t line;       /* in the label file; 0 if unknown */
    bool has_quad;     /* `points` are set; otherwise the shape is in `outline` alone */
    bool any_corner;   /* the format does not say where an outline starts */
    const char *fault; /* why the reader already knows that it cannot be cut, or NULL */
} label_note;

/* What the number of a labelled page counts. */
typedef enum page_numbering {
    NUMBER_IN_IMAGE, /* the pages of its image */
    NUMBER_IN_BOOK,  /* those, or the pages of a book that has an image for each */
    NUMBER_UNSTATED, /* the labels give none */
} page_numbering;

/* One labelled page. If its labels could not be read, `page->error` says why and its source is the label file. */
typedef struct label_item {
    ocrprep_page *page; /* take it and set this to NULL, or leave it to label_item_free() */
    char *name;         /* the image as the labels name it */
    char *missing;      /* why no image was found, or NULL: then the page's source is the image's path */
    buffer embedded;    /* a whole image file held in the labels. If not empty, decode this and not the source. */
    bool is_proposal;   /* the page was offered in an editor, and nobody has confirmed it */
    size_t faults;      /* how many shapes label_settle() skipped as broken; a warning of the page names each */

    char *file;
    file_name wanted;  /* the image, as it was looked for by name; its path is NULL if it was not */
    bool unreadable;   /* the page stands for a file or a line that could not be read */
    bool stem_only;    /* `name` comes from the label file's own, and has no extension */
    bool from_here;    /* `name` is more likely to start at the working folder than at the labels' */
    bool is_displayed; /* the format defines its pixels as those of the displayed page */
    page_numbering numbering;
    bool has_siblings, shares_image; /* its file has other pages; and the one before or after it names the same image */
    float span_width, span_height;   /* the page's size in the labels' own units, if those are not pixels; else 0 */
    bool span_is_length;             /* those units are lengths, so the page must have the image's proportions */
    struct {
        label_note *items;
        size_t count, capacity;
    } notes; /* one for each region */
} label_item;

/* `path` is a file, a folder (recursive, sorted) or "-". `settings` must outlive the reader. */
ocrprep_status label_reader_new(const char *path, const ocrprep_settings *settings, label_reader **reader,
                                ocrprep_error *error);
/* Names a file among which to look when a recorded path leads nowhere. Call it before the first page, and
 * with `is_named` for each file or folder that the user named, before the files in that. */
ocrprep_status label_reader_offer(label_reader *reader, const char *image_path, bool is_named, ocrprep_error *error);
/* The same for a file that must exist, or for every file in a folder. */
ocrprep_status label_reader_offer_all(label_reader *reader, const char *path, ocrprep_error *error);
/* OCRPREP_END after the last page. Any other failure ends the reading. One thread at a time. */
ocrprep_status label_reader_next(label_reader *reader, label_item **item, ocrprep_error *error);
/* The files that will be read. Before the first page, the caller may take some out. */
text_list *label_reader_files(label_reader *reader);
/* What to tell the user at the end: files in a folder that were not read, and do not seem to be labels. */
const text_list *label_reader_warnings(const label_reader *reader);
void label_reader_free(label_reader *reader);
void label_item_free(label_item *item);

/* Puts the regions in pixels of the displayed page, with four clockwise corners each, and marks those to leave out as
 * `skipped`. `facts` are all 0 if the image is unknown. Fails if the labels were made for another size. Our own records
 * come through unchanged, with the `crop` and `copies` that they had. */
ocrprep_status label_settle(label_item *item, const ocrprep_settings *settings, const page_facts *facts,
                            ocrprep_error *error);
/* Before cropping: gives each settled region whose outline bends a band to straighten, and the flag `curved`. */
ocrprep_status label_make_bands(ocrprep_page *page, const ocrprep_settings *settings, ocrprep_error *error);

#endif
