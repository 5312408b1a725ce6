/* A label file as a format's reader sees it, and what those readers share. */
#ifndef LABELS_LABEL_FILE_H
#define LABELS_LABEL_FILE_H

#include <jansson.h>

#include "labels/reader.h"
#include "labels/syntax/scan.h"

/* In bytes: of a file that is parsed whole, or else of a line. */
#define LABEL_TEXT_LIMIT (1 << 30)

#define IGNORE_MARK "###"
#define DEFAULT_TYPE "text"
#define UNCHECKED_WARNING "nobody has confirmed these labels in the editor"
#define SKIPPED_TYPE "another type"
#define SKIPPED_IGNORE "marked to be ignored"

typedef struct label_file {
    const char *path;
    char *text; /* with LF line ends and no byte order mark; a reader may cut it up */
    size_t size;
    bool is_utf8; /* whatever the text declares, since a byte order mark or the user said what its encoding was */
    size_t line;  /* what is being read, from 1, for messages; 0 if unknown */
    const ocrprep_settings *settings;
    struct {
        label_item **items;
        size_t count, capacity;
    } pages;
} label_file;

/* Starts a page. With no `image`, the label file's own name stands for the image's. */
ocrprep_status label_file_add_page(label_file *file, const char *image, label_item **item, ocrprep_error *error);
/* Drops the pages that nobody has taken. */
void label_file_clear(label_file *file);

typedef enum shape_start { STARTS_TOP_LEFT, STARTS_ANYWHERE } shape_start;

/* Adds a region, whose `outline` the caller fills. */
ocrprep_status label_add_region(const label_file *file, label_item *item, shape_start start, ocrprep_region **region,
                                ocrprep_error *error);
/* For formats that have both: true if the settings ask for words and not lines. */
bool label_wants_words(const label_file *file);
/* Makes the outline a level box. */
ocrprep_status label_set_box(ocrprep_region *region, double left, double top, double right, double bottom,
                             ocrprep_error *error);
/* NULL and "" are no text. */
ocrprep_status label_set_text(ocrprep_region *region, const char *text, ocrprep_error *error);
/* The same, for text that a machine read with this confidence, from 0 to 1, unless that is NAN. */
ocrprep_status label_set_read_text(ocrprep_region *region, const char *text, double confidence, ocrprep_error *error);
/* Here "###" marks the region to be ignored. */
ocrprep_status label_set_marked_text(ocrprep_region *region, const char *text, ocrprep_error *error);
/* NULL, "" and "text" are no type. */
ocrprep_status label_set_type(ocrprep_region *region, const char *type, ocrprep_error *error);
/* A size that is absent or absurd counts as unknown. */
void label_set_size(label_item *item, double width, double height);

/* Steps *cursor over the next line that is not blank, cuts off its line end and counts it. NULL at the end. */
char *label_next_line(label_file *file, char **cursor);
/* Parses the whole file as JSON and hands it to `read`. */
typedef ocrprep_status json_reader(label_file *file, const json_t *root, ocrprep_error *error);
ocrprep_status label_file_read_json(label_file *file, json_reader *read, ocrprep_error *error);
/* Passes `status` on, and on failure puts a place such as "shape 3" before the message. `index` counts from 0. */
ocrprep_status label_place(ocrprep_status status, const char *what, size_t index, ocrprep_error *error);

#endif
