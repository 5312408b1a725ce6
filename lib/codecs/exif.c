#include "codecs/exif.h"

#include "codecs/format.h"

enum { HEADER_SIZE = 8, ENTRY_SIZE = 12, ORIENTATION_TAG = 0x0112, TYPE_LONG = 4 };

int exif_orientation(const uint8_t *block, size_t size)
{
    if (BYTES_AT(block, size, 0, EXIF_PREFIX)) {
        block += sizeof EXIF_PREFIX - 1;
        size -= sizeof EXIF_PREFIX - 1;
    }
    bool big = BYTES_AT(block, size, 0, "MM\0*");
    if (size < HEADER_SIZE || !(big || BYTES_AT(block, size, 0, "II*\0")))
        return 1;
    size_t directory = read_integer(block + 4, 4, big);
    if (directory > size - 2)
        return 1;
    size_t count = MIN(read_integer(block + directory, 2, big), (size - directory - 2) / ENTRY_SIZE);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = block + directory + 2 + i * ENTRY_SIZE;
        if (read_integer(entry, 2, big) != ORIENTATION_TAG)
            continue;
        uint32_t value = read_integer(entry + 8, read_integer(entry + 2, 2, big) == TYPE_LONG ? 4 : 2, big);
        return value >= 1 && value <= 8 ? (int)value : 1;
    }
    return 1;
}
