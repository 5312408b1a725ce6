#include "dataset/sources/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"

#define LONGEST_STEM 40
#define HASH_DIGITS 10

static void resolve_dots(const char *path, buffer *out)
{
    if (*path == '/')
        buffer_add_char(out, '/');
    size_t fixed = out->size; /* what no ".." can take away */
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        bool is_dot = length == 1 && *path == '.';
        bool is_up = length == 2 && strncmp(path, "..", 2) == 0;
        if (is_up && out->size > fixed) {
            const char *slash = memrchr(out->data, '/', out->size);
            buffer_truncate(out, MAX(slash ? (size_t)(slash - out->data) : 0, fixed));
        } else if (!is_dot && !(is_up && *buffer_text(out) == '/')) {
            if (out->size > 0 && out->data[out->size - 1] != '/')
                buffer_add_char(out, '/');
            buffer_add(out, path, length);
            fixed = is_up ? out->size : fixed;
        }
    }
}

static bool is_plain(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9');
}

/* Trainers pass these names through make, split them at white space, and take a dot for the end of a key. */
static source_name make_name(const char *stem, size_t length, uint64_t identity)
{
    source_name name = {0};
    size_t size = 0;
    for (size_t i = 0; i < length && size < LONGEST_STEM; i++) {
        if (is_plain(stem[i]) || (stem[i] == '-' && size > 0))
            name.text[size++] = stem[i];
        else if (size == 0 || name.text[size - 1] != '_')
            name.text[size++] = '_';
    }
    snprintf(name.text + size, sizeof name.text - size, "%s-%010" PRIx64, size > 0 ? "" : "_", identity >> 24);
    return name;
}

ocrprep_status source_name_of_path(const char *path, source_name *name, ocrprep_error *error)
{
    buffer resolved = {0};
    resolve_dots(path, &resolved);
    const char *text = buffer_text(&resolved);
    const char *stem = path_name(text);
    *name = make_name(stem, (size_t)(path_extension(text) - stem), hash_bytes(text, resolved.size, 0));
    ocrprep_status status = buffer_status(&resolved, error);
    buffer_free(&resolved);
    return status;
}

source_name source_name_of_content(const void *bytes, size_t size)
{
    return make_name("stdin", strlen("stdin"), hash_bytes(bytes, size, 0));
}

source_name source_name_of_repeat(const source_name *name, int repeat)
{
    source_name numbered = *name;
    size_t length = strlen(name->text);
    if (repeat > 1)
        snprintf(numbered.text + length, sizeof numbered.text - length, "-%d", repeat);
    return numbered;
}

bool source_name_is_valid(const char *text, size_t length)
{
    size_t valid = 0;
    while (valid < length && (is_plain(text[valid]) || text[valid] == '-' || text[valid] == '_'))
        valid++;
    return valid == length && length > HASH_DIGITS && length < sizeof(source_name);
}

uint64_t source_name_key(const source_name *name)
{
    return hash_bytes(name->text, strlen(name->text), 0);
}

static bool is_hash(const char *text)
{
    return text[0] == '-' && strspn(text + 1, "0123456789abcdef") == HASH_DIGITS;
}

void source_name_vary(source_name *name, uint64_t salt)
{
    char *hash = name->text + strlen(name->text), digits[HASH_DIGITS + 1];
    while (hash > name->text && !is_hash(hash))
        hash--;
    snprintf(digits, sizeof digits, "%010" PRIx64, hash_bytes(&salt, sizeof salt, source_name_key(name)) >> 24);
    memcpy(hash + 1, digits, HASH_DIGITS);
}

/* The length of "-3f9c21d07e-p2" or "-3f9c21d07e/p2" at the start of the text, or 0. */
static size_t page_mark_length(const char *text)
{
    if (!is_hash(text))
        return 0;
    const char *after = text + 1 + HASH_DIGITS;
    size_t digits = (after[0] == '-' || after[0] == '/') && after[1] == 'p' ? strspn(after + 2, "0123456789") : 0;
    return digits > 0 ? (size_t)(after - text) + 2 + digits : 0;
}

bool source_name_in_path(const char *path, source_name *name, int *page)
{
    const char *stem = path_name(path);
    if (stem > path && *stem == 'p' && stem[1] >= '0' && stem[1] <= '9') /* the source's name may be the folder's */
        for (stem--; stem > path && stem[-1] != '/';)
            stem--;
    for (const char *mark = stem; (mark = strchr(mark, '-')); mark++) {
        int length = (int)(mark - stem) + 1 + HASH_DIGITS;
        if (length > LONGEST_STEM + 1 + HASH_DIGITS || page_mark_length(mark) == 0)
            continue;
        *name = (source_name){0};
        memcpy(name->text, stem, length);
        if (page)
            *page = (int)MIN(strtoul(stem + length + 2, NULL, 10), INT32_MAX);
        return true;
    }
    return false;
}

uint64_t document_key(const source_name *name)
{
    source_name document = *name;
    char *last = strrchr(document.text, '-');
    if (last && last[1] == 'p')
        *last = '\0';
    return source_name_key(&document);
}

bool is_named_as_page_image(const char *path)
{
    for (const char *mark = path_name(path); (mark = strchr(mark, '-')); mark++) {
        const char *end = mark + page_mark_length(mark);
        if (strcmp(end, ".png") == 0 || strcmp(end, ".jpg") == 0)
            return true;
    }
    return false;
}
