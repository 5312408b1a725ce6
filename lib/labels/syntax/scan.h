/* Taking a line of text apart: white space, cells, numbers and points. */
#ifndef LABELS_SYNTAX_SCAN_H
#define LABELS_SYNTAX_SCAN_H

#include "core/buffer.h"
#include "core/polygon.h"

#define SPACES " \t\r\n\f"
#define NO_BREAK_SPACE "\u00A0"

const char *skip_space(const char *text);
/* Cuts white space off both ends. */
char *trim(char *text);
/* Steps over spaces and no-break spaces, which a table that was copied from a web page has around its cells. */
const char *skip_padding(const char *text);
bool ends_in_no_break_space(const char *text);
/* Like trim(), and cuts off no-break spaces too. */
char *trim_cell(char *text);
void use_forward_slashes(char *path);

/* Cuts `line` at its tabs into at most `most` fields, the last holding the rest, and returns how many. */
size_t split_at_tabs(char *line, char **fields, size_t most);
/* The same for a table that a spreadsheet may have saved. A text can have quotes of its own, so a cell loses them only
 * if it has doubled ones inside, or if the first cell, which is never a text, is quoted too. */
size_t split_row(char *line, char **cells, size_t most);
/* Cuts a row of CSV into at most `most` cells, the last holding the rest, and takes off their quotes. */
size_t split_cells(char *line, char separator, char **cells, size_t most);
/* Whether the text is as a spreadsheet writes a cell that holds a quote: "say ""no""". */
bool has_doubled_quotes(const char *text);
/* Takes off a spreadsheet's quotes, if the text has them. */
void unquote_cell(char *text);

/* Our own TSV writes a tab, LF, CR or backslash as a backslash and one of these. */
#define TSV_ESCAPES "tnr\\"
/* `text` may be NULL. */
void tsv_add_escaped(buffer *out, const char *text);
/* In place. Returns `text`. */
char *tsv_unescape(char *text);

/* Reads up to `most` numbers with spaces or a comma between them, and leaves *text just after the last. */
size_t scan_numbers(const char **text, double *values, size_t most);
/* Appends "x,y x,y" or "x y x y" to `shape`. */
ocrprep_status scan_points(const char *text, polygon *shape, ocrprep_error *error);

/* True if the JSON text has a member of this name anywhere. It need not be valid. */
bool mentions_key(const char *text, const char *key);

#endif
