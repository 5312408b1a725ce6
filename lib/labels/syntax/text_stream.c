#include "labels/syntax/text_stream.h"

#include <string.h>
#include <sys/stat.h>

#include "core/utf8.h"
#include "labels/syntax/scan.h"

ocrprep_status text_stream_open(text_stream *stream, const char *path, ocrprep_error *error)
{
    text_stream_close(stream);
    stream->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    return stream->file ? OCRPREP_OK : FAIL_ERRNO(error, "cannot be read");
}

void text_stream_close(text_stream *stream)
{
    if (stream->file && stream->file != stdin)
        fclose(stream->file);
    buffer_free(&stream->text);
    *stream = (text_stream){0};
}

void text_stream_clear(text_stream *stream)
{
    buffer_truncate(&stream->text, 0);
    stream->bad_line = 0;
}

static ocrprep_status fail_too_large(ocrprep_error *error)
{
    return FAIL(error, OCRPREP_TOO_LARGE, "the text is longer than the limit of %d bytes", LABEL_TEXT_LIMIT);
}

static ocrprep_status add_any_line(text_stream *stream, ocrprep_error *error)
{
    buffer *text = &stream->text;
    size_t start = text->size;
    int byte;
    stream->line++;
    while ((byte = getc_unlocked(stream->file)) > 0 && byte != '\n' && byte != '\r' && !text->failed) {
        if (text->size >= LABEL_TEXT_LIMIT)
            return fail_too_large(error);
        buffer_add_char(text, byte);
        if (text->size == start + 3 && skip_byte_order_mark(text->data + start) != text->data + start)
            buffer_truncate(text, start);
    }
    if (byte == 0)
        return FAIL(error, OCRPREP_BAD_DATA, "not UTF-8 text: it has a zero byte, as UTF-16 does; save it as UTF-8");
    if (byte == '\r' && (byte = getc_unlocked(stream->file)) != '\n')
        ungetc(byte, stream->file);
    if (ferror(stream->file))
        return FAIL_ERRNO(error, "cannot be read");
    if (byte == EOF && text->size == start)
        return OCRPREP_END;
    buffer_add_char(text, '\n');
    TRY(buffer_status(text, error));
    if (!stream->bad_line && utf8_fault(text->data + start))
        stream->bad_line = stream->line;
    return OCRPREP_OK;
}

ocrprep_status text_stream_add_line(text_stream *stream, ocrprep_error *error)
{
    size_t start;
    do {
        start = stream->text.size;
        TRY(add_any_line(stream, error));
    } while (!*skip_space(stream->text.data + start));
    return OCRPREP_OK;
}

ocrprep_status text_stream_add_rest(text_stream *stream, ocrprep_error *error)
{
    struct stat facts;
    if (fstat(fileno(stream->file), &facts) == 0 && facts.st_size > LABEL_TEXT_LIMIT)
        return fail_too_large(error);
    ocrprep_status status;
    while ((status = add_any_line(stream, error)) == OCRPREP_OK)
        continue;
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

ocrprep_status text_stream_check(const text_stream *stream, size_t *line, ocrprep_error *error)
{
    if (!stream->bad_line)
        return OCRPREP_OK;
    *line = stream->bad_line;
    return FAIL(error, OCRPREP_BAD_DATA, "not UTF-8 (byte 0x%02X); save the file as UTF-8",
                (unsigned char)*utf8_fault(stream->text.data));
}
