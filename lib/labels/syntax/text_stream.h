/* A text file, a line at a time. Start with {0}. */
#ifndef LABELS_SYNTAX_TEXT_STREAM_H
#define LABELS_SYNTAX_TEXT_STREAM_H

#include <stdio.h>

#include "core/buffer.h"

/* Of a file that is parsed whole, or else of a line. */
#define LABEL_TEXT_LIMIT (1 << 30)

typedef struct text_stream {
    FILE *file;
    buffer text;
    size_t line;     /* the last that was read, from 1 */
    size_t bad_line; /* the first in `text` that is not UTF-8, or 0 */
} text_stream;

/* "-" is standard input. */
ocrprep_status text_stream_open(text_stream *stream, const char *path, ocrprep_error *error);
/* Appends to `text` up to the end of the next line that is not blank; OCRPREP_END if there is none. Each line loses its
 * byte order mark, and ends in LF. */
ocrprep_status text_stream_add_line(text_stream *stream, ocrprep_error *error);
ocrprep_status text_stream_add_rest(text_stream *stream, ocrprep_error *error);
void text_stream_clear(text_stream *stream);
/* Fails, and sets *line, if `text` is not UTF-8. */
ocrprep_status text_stream_check(const text_stream *stream, size_t *line, ocrprep_error *error);
void text_stream_close(text_stream *stream);

#endif
