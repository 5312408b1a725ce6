/* Labels: reading them from other programs' files, writing them for other programs, and scoring results against them.
 */
#ifndef OCRPREP_LABELS_H
#define OCRPREP_LABELS_H

#include "page.h"
#include "settings.h"

/* Lists the formats' names, from index 0 until it returns NULL. `summary` may be NULL. */
OCRPREP_API const char *ocrprep_label_format_at(size_t index, const char **summary);

/* Labelled pages, read one at a time. */
typedef struct ocrprep_labels ocrprep_labels;

/* `path` is a file, a folder of them, or "-" for standard input. The format is recognised, unless the setting "from"
 * names it. `settings` is copied, and may be NULL for the defaults. */
OCRPREP_API ocrprep_status ocrprep_labels_open(const char *path, const ocrprep_settings *settings,
                                               ocrprep_labels **labels, ocrprep_error *error);
/* Names an image, or a folder of them, to look among when a path in the labels leads nowhere. */
OCRPREP_API ocrprep_status ocrprep_labels_add_images(ocrprep_labels *labels, const char *path, ocrprep_error *error);
/* The next page, which the caller frees, or OCRPREP_END. Its source is its image's path, if that was found, and its
 * regions are in pixels of the displayed image. Labels that cannot be read give a page with an error. */
OCRPREP_API ocrprep_status ocrprep_labels_next(ocrprep_labels *labels, ocrprep_page **page, ocrprep_error *error);
/* The latest page's image as the labels name it, or NULL if they do not. */
OCRPREP_API const char *ocrprep_labels_image_name(const ocrprep_labels *labels);
/* How many failed pages and broken shapes there have been. */
OCRPREP_API size_t ocrprep_labels_fault_count(const ocrprep_labels *labels);
/* Names the files of a folder that were in no known format, from index 0 until it returns NULL. */
OCRPREP_API const char *ocrprep_labels_warning(const ocrprep_labels *labels, size_t index);
OCRPREP_API void ocrprep_labels_free(ocrprep_labels *labels);

typedef struct ocrprep_label_writer ocrprep_label_writer;

/* `path` is a folder, which is made, or a file with one of the format's extensions. If it is NULL, the labels go to
 * `descriptor`. Files are written by the rule of store.h, and the setting "overwrite" is its flag. `settings` is
 * copied, and may be NULL for the defaults. */
OCRPREP_API ocrprep_status ocrprep_label_writer_new(const char *format, const ocrprep_settings *settings,
                                                    const char *path, int descriptor, ocrprep_label_writer **writer,
                                                    ocrprep_error *error);
/* Says, before the first page is read, that the pages come from `labels`. Their files are then never replaced, and
 * those that an earlier conversion left in the writer's folder are not read. */
OCRPREP_API ocrprep_status ocrprep_label_writer_protect(ocrprep_label_writer *writer, ocrprep_labels *labels,
                                                        ocrprep_error *error);
/* `image_name` is how the labels name the page's image; NULL derives that from its source. OCRPREP_UNSUPPORTED means
 * that this page could not be written, but that others can. */
OCRPREP_API ocrprep_status ocrprep_label_writer_add(ocrprep_label_writer *writer, const ocrprep_page *page,
                                                    const char *image_name, ocrprep_error *error);
OCRPREP_API ocrprep_status ocrprep_label_writer_finish(ocrprep_label_writer *writer, ocrprep_error *error);
/* Once finished: a line for each kind of fact that the format could not hold, and for each edited file that was kept,
 * from index 0 until it returns NULL. */
OCRPREP_API const char *ocrprep_label_writer_loss(const ocrprep_label_writer *writer, size_t index);
OCRPREP_API void ocrprep_label_writer_free(ocrprep_label_writer *writer);

/* One page's part in precision (matches / regions) and recall (matches / labels). New fields go last. */
typedef struct ocrprep_page_score {
    const ocrprep_page *labelled, *found; /* either is NULL where the other has no partner */
    size_t labels, regions, matches;
    size_t texts;             /* regions of the results that have one */
    size_t characters, words; /* of the labels' texts */
    /* The edits that would make the results' texts right: as they are, and with capitals taken as small letters. */
    size_t character_errors[2], word_errors[2];
} ocrprep_page_score;

typedef void ocrprep_score_sink(void *context, const ocrprep_page_score *score);

/* Scores `results` by the ICDAR 2015 rule: a region matches one label if their intersection over union is above
 * `threshold`, and does not count if most of it lies on a label marked to be ignored. Pages pair up by their images'
 * names. The sink gets each page of `truth`, and then each of `results` that had no partner. */
OCRPREP_API ocrprep_status ocrprep_labels_score(ocrprep_labels *truth, ocrprep_labels *results, double threshold,
                                                ocrprep_score_sink *sink, void *context, ocrprep_error *error);

#endif
