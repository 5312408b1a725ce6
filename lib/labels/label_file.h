/* A label file as a format's reader sees it, and what those readers share. */
#ifndef LABELS_LABEL_FILE_H
#define LABELS_LABEL_FILE_H

#include <jansson.h>

#include "labels/fields/text.h"
#include "labels/fields/words.h"
#include "labels/reader.h"
#include "labels/syntax/scan.h"

/* In bytes: of a file that is parsed whole, or else of a line. */
#define LABEL_TEXT_LIMIT (1 << 30)

#define UNCONFIRMED_WARNING "nobody has confirmed these labels in the editor"
#define SKIPPED_TYPE "another type"
#define SKIPPED_NO_LINES "a block with no lines"
#define FAULT_SHAPE "not a box or polygon"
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
    line_words words; /* of the line that is being read */
    struct {
        uintptr_t key;
        int number, rows;
    } block; /* the latest on the latest page */
} label_file;

/* Starts a page. With no `image`, the label file's own name stands for the image's. */
ocrprep_status label_file_add_page(label_file *file, const char *image, label_item **item, ocrprep_error *error);
/* Gives the latest page the number that its file states, from 1, which may count through a book. Pages of one image
 * that the file numbers alike, or not at all (NAN), follow each other. */
void label_file_number_page(label_file *file, double number);
/* Drops the pages that nobody has taken. */
void label_file_clear(label_file *file);

typedef enum shape_start { STARTS_TOP_LEFT, STARTS_ANYWHERE } shape_start;

/* Adds a region, whose `outline` the caller fills. */
ocrprep_status label_add_region(const label_file *file, label_item *item, shape_start start, ocrprep_region **region,
                                ocrprep_error *error);
ocrprep_status label_item_add_region(label_item *item, label_note note, ocrprep_region **region, ocrprep_error *error);
/* Says why the item's last region cannot be cut. */
void label_set_fault(label_item *item, const char *fault);
/* Puts the region in the next row of the block that `key` stands for, which is a new one if the last had another. */
void label_set_block(label_file *file, ocrprep_region *region, uintptr_t key);
/* Where every line is a block of its own, the blocks say nothing, and this drops them. */
void label_drop_lone_blocks(label_item *item);
/* For formats that have both: true if the settings ask for words and not lines. */
bool label_wants_words(const label_file *file);
/* Makes the shape a level box. */
ocrprep_status label_set_box(polygon *shape, double left, double top, double right, double bottom,
                             ocrprep_error *error);
/* Whether the JSON object has a switch that is on, with a name that means to ignore its region. It may be NULL. */
bool json_says_ignore(const json_t *object);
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
