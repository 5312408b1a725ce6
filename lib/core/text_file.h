/* The one way in for users' text files: labels, lists, dictionaries and pipelines. Their text comes out as UTF-8 with
 * LF line ends. A byte order mark says what the encoding is; without one, the caller may name it. */
#ifndef CORE_TEXT_FILE_H
#define CORE_TEXT_FILE_H

#include <stdio.h>

#include "core/buffer.h"

/* The message for a byte that is not UTF-8. */
#define NOT_UTF8 "not UTF-8 (byte 0x%02X); save the file as UTF-8"

/* The whole file, which must be UTF-8, UTF-16 or UTF-32 with a mark, or in `encoding` unless that is NULL. `text`
 * starts empty, and the caller frees it after a failure too. A message names the line, but not the path. */
ocrprep_status text_file_read(const char *path, const char *encoding, size_t limit, buffer *text, ocrprep_error *error);

/* A file that is read a line at a time. Start with {0}. Its bytes are not checked until text_file_check(), since names
 * of files may be any bytes, and XML declares its own encoding. */
typedef struct text_file {
    FILE *stream;
    buffer converted; /* what `stream` reads, if the file was not UTF-8 */
    size_t limit;     /* of `text`, in bytes */
    buffer text;
    size_t line;       /* the last that was read, from 1 */
    size_t first_line; /* the one that `text` starts with */
    bool had_mark;     /* the last line began with UTF-8's byte order mark, as it does where files were joined */
    bool had_return;   /* the last line ended in CR or CR LF */
    bool is_known;     /* a mark or the caller gave the encoding, so a declaration in the text no longer holds */
} text_file;

/* "-" is standard input. */
ocrprep_status text_file_open(text_file *file, const char *path, const char *encoding, size_t limit,
                              ocrprep_error *error);
/* Appends the next line and an LF to `text`. OCRPREP_END if there is none. */
ocrprep_status text_file_add_line(text_file *file, ocrprep_error *error);
ocrprep_status text_file_add_rest(text_file *file, ocrprep_error *error);
/* Empties `text`, and reads the next line into it without its LF. */
ocrprep_status text_file_next_line(text_file *file, ocrprep_error *error);
/* Fails, and sets *line, if `text` is not UTF-8. */
ocrprep_status text_file_check(const text_file *file, size_t *line, ocrprep_error *error);
void text_file_close(text_file *file);

/* Appends `size` bytes in an encoding that iconv knows to `out`, as UTF-8. */
ocrprep_status text_convert(const char *encoding, const char *bytes, size_t size, buffer *out, ocrprep_error *error);

#endif
