#include "codecs/heif_references.h"

#include <endian.h>

enum { HEADER_SIZE = 8, VERSION_SIZE = 4, COUNT_SIZE = 2 };

static void add_header(buffer *out, size_t contents_size, const void *type)
{
    const uint32_t size = htobe32(HEADER_SIZE + contents_size);
    buffer_add(out, &size, sizeof size);
    buffer_add(out, type, 4);
}

/* Each entry of `list` is a box that holds an item, a count, and the items that it refers to. Returns whether any
 * refers to more than libheif allows. */
static bool simplify(file_box list, size_t item_size, buffer *out)
{
    bool is_needed = false;
    for (file_box entry; box_take(&list, NULL, &entry);) {
        const uint8_t *type = entry.bytes - 4;
        bool is_metadata = memcmp(type, "cdsc", 4) == 0,
             is_extra = memcmp(type, "auxl", 4) == 0 || memcmp(type, "thmb", 4) == 0;
        const size_t size_with_one = 2 * item_size + COUNT_SIZE;
        is_needed |= (is_metadata || is_extra) && entry.size > size_with_one;
        if (is_extra && entry.size > size_with_one) {
            add_header(out, size_with_one, type);
            buffer_add(out, entry.bytes, item_size);
            buffer_add(out, "\0\1", COUNT_SIZE);
            buffer_add(out, entry.bytes + item_size + COUNT_SIZE, item_size);
        } else if (!is_metadata) {
            add_header(out, entry.size, type);
            buffer_add(out, entry.bytes, entry.size);
        }
    }
    return is_needed;
}

static file_box after_version(file_box box)
{
    size_t skipped = MIN(box.size, VERSION_SIZE);
    return (file_box){box.bytes + skipped, box.size - skipped};
}

ocrprep_status heif_simplify_references(file_box file, buffer *copy, ocrprep_error *error)
{
    const file_box references = box_find(after_version(box_find(file, "meta")), "iref"),
                   list = after_version(references);
    buffer entries = {0};
    /* What is saved becomes a box of padding, so it must have room for a header. */
    if (list.size > 0 && simplify(list, references.bytes[0] == 0 ? 2 : 4, &entries) &&
        entries.size + HEADER_SIZE <= list.size) {
        buffer_add(copy, file.bytes, references.bytes - HEADER_SIZE - file.bytes);
        add_header(copy, VERSION_SIZE + entries.size, "iref");
        buffer_add(copy, references.bytes, VERSION_SIZE);
        buffer_add(copy, buffer_text(&entries), entries.size);
        add_header(copy, list.size - entries.size - HEADER_SIZE, "free");
        buffer_add(copy, file.bytes + copy->size, file.size - copy->size);
    }
    ocrprep_status status = buffer_status(entries.failed ? &entries : copy, error);
    buffer_free(&entries);
    return status;
}
