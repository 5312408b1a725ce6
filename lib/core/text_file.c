#include "core/text_file.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>

#include "core/utf8.h"

#define UTF8_MARK "\xEF\xBB\xBF"
#define MOST_GROWTH 4 /* bytes of UTF-8 for a byte of any encoding */

static size_t count_line_ends(const char *text, const char *end)
{
    size_t count = 0;
    for (; text < end; text++)
        count += *text == '\n';
    return count;
}

ocrprep_status text_convert(const char *encoding, const char *bytes, size_t size, buffer *out, ocrprep_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno == EINVAL ? FAIL(error, OCRPREP_BAD_DATA, "the encoding '%.40s' is not known", encoding)
                               : FAIL_ERRNO(error, "cannot convert from %.40s", encoding);
    size_t room = MOST_GROWTH * size;
    char *start = buffer_extend(out, room), *end = start, *in = (char *)bytes;
    bool is_whole = start && iconv(converter, &in, &size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    if (!start)
        return FAIL_MEMORY(error);
    buffer_truncate(out, out->size - room);
    if (!is_whole)
        return FAIL(error, OCRPREP_BAD_DATA, "line %zu: not %.40s text", count_line_ends(start, end) + 1, encoding);
    return OCRPREP_OK;
}

static ocrprep_status fail_too_large(const text_file *file, ocrprep_error *error)
{
    return FAIL(error, OCRPREP_TOO_LARGE, "the text is longer than the limit of %zu bytes", file->limit);
}

static ocrprep_status check_size(const text_file *file, ocrprep_error *error)
{
    struct stat facts;
    bool is_over =
        !file->converted.data && fstat(fileno(file->stream), &facts) == 0 && (size_t)facts.st_size > file->limit;
    return is_over ? fail_too_large(file, error) : OCRPREP_OK;
}

static const char *marked_encoding(const buffer *bytes)
{
    static const struct {
        const char *mark, *encoding;
        size_t size;
    } marks[] = {
        {UTF8_MARK, "UTF-8", 3}, {"\xFF\xFE\0\0", "UTF-32", 4}, {"\xFF\xFE", "UTF-16", 2}, {"\xFE\xFF", "UTF-16", 2}};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (bytes->size >= marks[i].size && memcmp(bytes->data, marks[i].mark, marks[i].size) == 0)
            return marks[i].encoding;
    return NULL;
}

static void close_stream(text_file *file)
{
    if (file->stream && file->stream != stdin)
        fclose(file->stream);
    file->stream = NULL;
}

/* Reads the whole file, using `text` for its bytes, and makes `stream` give them as UTF-8. */
static ocrprep_status convert_stream(text_file *file, const char *encoding, ocrprep_error *error)
{
    buffer *bytes = &file->text;
    char block[BUFSIZ];
    TRY(check_size(file, error));
    for (size_t size; bytes->size <= file->limit && (size = fread(block, 1, sizeof block, file->stream));)
        buffer_add(bytes, block, size);
    if (ferror(file->stream))
        return FAIL_ERRNO(error, "cannot be read");
    TRY(bytes->size > file->limit ? fail_too_large(file, error) : buffer_status(bytes, error));

    encoding = marked_encoding(bytes) ? marked_encoding(bytes) : encoding;
    file->is_known = encoding != NULL;
    if (encoding)
        TRY(text_convert(encoding, bytes->data, bytes->size, &file->converted, error));
    else
        buffer_add(&file->converted, bytes->data, bytes->size);
    TRY(buffer_status(&file->converted, error));
    buffer_free(bytes);
    close_stream(file);
    file->stream = fmemopen(file->converted.data, file->converted.size, "r");
    return file->stream ? OCRPREP_OK : FAIL_MEMORY(error);
}

ocrprep_status text_file_open(text_file *file, const char *path, const char *encoding, size_t limit,
                              ocrprep_error *error)
{
    text_file_close(file);
    file->limit = limit;
    file->stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!file->stream)
        return FAIL_ERRNO(error, "cannot be read");
    /* UTF-8 is read as it comes, so that a list can be a pipe and a manifest any size. It never starts with the first
     * byte of another encoding's mark. */
    int first = ungetc(getc(file->stream), file->stream);
    if (ferror(file->stream))
        return FAIL_ERRNO(error, "cannot be read");
    bool is_converted = first != EOF && (encoding || first == 0xFF || first == 0xFE);
    return is_converted ? convert_stream(file, encoding, error) : OCRPREP_OK;
}

void text_file_close(text_file *file)
{
    close_stream(file);
    buffer_free(&file->converted);
    buffer_free(&file->text);
    *file = (text_file){0};
}

ocrprep_status text_file_add_line(text_file *file, ocrprep_error *error)
{
    buffer *text = &file->text;
    size_t start = text->size, mark_size = strlen(UTF8_MARK);
    int byte;
    file->line++;
    file->first_line = start ? file->first_line : file->line;
    file->had_mark = false;
    while ((byte = getc_unlocked(file->stream)) > 0 && byte != '\n' && byte != '\r' && !text->failed) {
        if (text->size >= file->limit)
            return fail_too_large(file, error);
        buffer_add_char(text, byte);
        if (text->size == start + mark_size && strcmp(text->data + start, UTF8_MARK) == 0) {
            buffer_truncate(text, start);
            file->had_mark = file->is_known = true;
        }
    }
    if (byte == 0)
        return FAIL(error, OCRPREP_BAD_DATA,
                    "not text: it has a zero byte, as UTF-16 with no byte order mark does; save it as UTF-8");
    file->had_return = byte == '\r';
    if (byte == '\r' && (byte = getc_unlocked(file->stream)) != '\n')
        ungetc(byte, file->stream);
    if (ferror(file->stream))
        return FAIL_ERRNO(error, "cannot be read");
    if (byte == EOF && !file->had_return && text->size == start)
        return OCRPREP_END;
    if (text->size > file->limit)
        return fail_too_large(file, error);
    buffer_add_char(text, '\n');
    return buffer_status(text, error);
}

ocrprep_status text_file_add_rest(text_file *file, ocrprep_error *error)
{
    ocrprep_status status = check_size(file, error);
    while (status == OCRPREP_OK)
        status = text_file_add_line(file, error);
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

ocrprep_status text_file_next_line(text_file *file, ocrprep_error *error)
{
    buffer_truncate(&file->text, 0);
    TRY(text_file_add_line(file, error));
    buffer_truncate(&file->text, file->text.size - 1);
    return OCRPREP_OK;
}

ocrprep_status text_file_check(const text_file *file, size_t *line, ocrprep_error *error)
{
    const char *fault = utf8_fault(buffer_text(&file->text));
    if (!fault)
        return OCRPREP_OK;
    *line = file->first_line + count_line_ends(file->text.data, fault);
    return FAIL(error, OCRPREP_BAD_DATA, NOT_UTF8, (unsigned char)*fault);
}

ocrprep_status text_file_read(const char *path, const char *encoding, size_t limit, buffer *text, ocrprep_error *error)
{
    text_file file = {0};
    ocrprep_status status = text_file_open(&file, path, encoding, limit, error);
    if (status == OCRPREP_OK)
        status = text_file_add_rest(&file, error);
    if (status == OCRPREP_OK)
        status = text_file_check(&file, &file.line, error);
    if (status == OCRPREP_BAD_DATA && file.line)
        error_prefix(error, "line %zu", file.line);
    *text = file.text;
    file.text = (buffer){0};
    text_file_close(&file);
    return status;
}
