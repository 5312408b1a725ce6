#include "dataset/sources/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"

#define LONGEST_STEM 40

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
    source_name name = {.identity = identity};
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
