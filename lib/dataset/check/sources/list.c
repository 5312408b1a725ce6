/* PaddleOCR's recognition lists: lines of image path, tab, text. Flaws are those that its loader would trip on. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "codecs/document.h"
#include "core/file.h"
#include "core/memory.h"
#include "core/utf8.h"
#include "dataset/check/source.h"
#include "labels/label_file.h"

/* A file is a list if one of its first lines is an entry. */
#define LINES_TO_TRY 10
#define FILE_STATE "fileState.txt" /* PPOCRLabel's, which looks like one */

typedef struct list_state {
    bool is_list;
    int start; /* which folder the paths start at, or -1 until an image has been found */
} list_state;

static ocrprep_status try_line(const source_file *file, void *context, char *line, size_t number, ocrprep_error *error)
{
    (void)file, (void)error;
    list_state *list = context;
    char *fields[2];
    if (split_at_tabs(line, fields, 2) < 2 || !path_has_image_extension(fields[0]))
        return number < LINES_TO_TRY ? OCRPREP_OK : OCRPREP_END;
    list->is_list = !mentions_key(fields[1], "points") && strcmp(trim(fields[1]), "[]") != 0;
    return OCRPREP_END;
}

/* A trainer is told where the paths start. It is the first of these places that has an image. */
static ocrprep_status add_entry(const source_file *file, list_state *list, sample_entry entry, ocrprep_error *error)
{
    char *parent = path_join(file->folder, ".."), *path = NULL;
    const char *const starts[] = {file->folder, file->check->root, parent, "."};
    for (size_t i = 0; parent && list->start < 0 && i < COUNT_OF(starts); i++) {
        path = path_join(starts[i], entry.name);
        if (path && access(path, F_OK) == 0)
            list->start = i;
        free(path);
    }
    entry.path = path = parent ? path_join(starts[MAX(list->start, 0)], entry.name) : NULL;
    ocrprep_status status = path ? check_add_sample(file->check, &entry, error) : FAIL_MEMORY(error);
    free(path);
    free(parent);
    return status;
}

/* With ds_width set, PaddleOCR wants a width and a height after the text. */
static bool is_size(const char *text)
{
    double size[2];
    return scan_numbers(&text, size, 2) == 2 && !*text;
}

static ocrprep_status read_line(const source_file *file, void *context, char *line, size_t number, ocrprep_error *error)
{
    sample_entry entry = {.split = file->split};
    size_t length = strlen(line);
    if (length && line[length - 1] == '\r') {
        line[length - 1] = 0;
        entry.flaw = "its line ends in CR LF, and the CR becomes part of the label";
    }
    if (skip_byte_order_mark(line) != line)
        entry.flaw = "a byte order mark becomes part of its path";
    char *fields[3];
    size_t count = split_at_tabs(skip_byte_order_mark(line), fields, 3);
    if (count < 2)
        return source_add_bad_line(file, number, *skip_space(fields[0]) ? "the line has no tab" : "a blank line",
                                   error);
    if (count == 3 && !is_size(fields[2]))
        entry.flaw = "a second tab ends its label early";
    if (strchr(fields[0], '\\'))
        entry.flaw = "its path has backslashes, which work on Windows only";
    use_forward_slashes(fields[0]);
    entry.name = fields[0];
    entry.label = fields[1];
    return add_entry(file, context, entry, error);
}

static ocrprep_status read_list(const source_file *file, ocrprep_error *error)
{
    list_state list = {.start = -1};
    if (strcmp(path_name(file->path), FILE_STATE) != 0)
        TRY(source_read_lines(file, try_line, &list, error));
    return list.is_list ? source_read_lines(file, read_line, &list, error) : OCRPREP_OK;
}

const sample_source text_list_source = {"paddle-rec", ".txt", read_list};
const sample_source tsv_list_source = {"paddle-rec", ".tsv", read_list};
