/* Rows that start with coordinates, as in ICDAR's files. Many data sets and spreadsheets write rows that look the same
 * and mean something else, so the whole file is looked at before any row is read. */
#ifndef LABELS_SYNTAX_ICDAR_TABLE_H
#define LABELS_SYNTAX_ICDAR_TABLE_H

#include "core/error.h"
#include "settings/labels.h"

enum { QUAD_NUMBERS = 8, BOX_NUMBERS = 4 };

typedef struct icdar_table {
    size_t count; /* of the coordinates in a row */
    char separator;
    bool has_size; /* the third and fourth number are a width and a height */
    /* What stands between the coordinates and the text, or in its place. */
    bool has_score, has_difficulty, has_script, has_class;
    /* A spreadsheet gave every row as many cells as the longest, or put quotes around every cell. */
    bool is_padded, is_quoted;
} icdar_table;

/* Whether the first row has this many coordinates. */
bool icdar_starts_with(const char *text, size_t count);
/* Fails if the rows could mean two things, and the settings do not say which. */
ocrprep_status icdar_table_find(const char *text, size_t count, const labels_settings *settings, icdar_table *table,
                                ocrprep_error *error);
/* Whether rows of eight corners would be read with nothing refused or taken away. */
bool icdar_is_plain(const char *text, const labels_settings *settings);

/* The first line that is not blank, a spreadsheet's empty row or its "sep=" line; or else the text's end. */
const char *icdar_first_line(const char *text);
/* What follows a line's first `count` numbers, or NULL if there are fewer. */
const char *icdar_after_numbers(const char *line, double *numbers, size_t count);

#endif
