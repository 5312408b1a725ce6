#include "codecs/boxes.h"

enum { HEADER_SIZE = 8, LONG_HEADER_SIZE = 16 };
/* Two sizes that mean something else. */
enum { RUNS_TO_END = 0, SIZE_FOLLOWS = 1 };

bool box_take(file_box *rest, const char *type, file_box *found)
{
    while (rest->size >= HEADER_SIZE) {
        const uint8_t *start = rest->bytes;
        uint64_t claimed = big_endian(start, 4);
        size_t header = claimed == SIZE_FOLLOWS ? LONG_HEADER_SIZE : HEADER_SIZE;
        if (rest->size < header)
            break;
        if (claimed == SIZE_FOLLOWS)
            claimed = (uint64_t)big_endian(start + 8, 4) << 32 | big_endian(start + 12, 4);
        else if (claimed == RUNS_TO_END)
            claimed = rest->size;
        if (claimed < header)
            break;
        size_t size = MIN(claimed, rest->size);
        *rest = (file_box){start + size, rest->size - size};
        if (!type || memcmp(start + 4, type, 4) == 0) {
            *found = (file_box){start + header, size - header, claimed > size};
            return true;
        }
    }
    return false;
}

file_box box_find(file_box parent, const char *type)
{
    file_box found = {parent.bytes};
    box_take(&parent, type, &found);
    return found;
}
