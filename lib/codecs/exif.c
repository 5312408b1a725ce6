#include "codecs/exif.h"

enum { HEADER_SIZE = 8, ENTRY_SIZE = 12, FRACTION_SIZE = 8, TYPE_LONG = 4 };
enum { ORIENTATION_TAG = 0x0112, X_RESOLUTION_TAG = 0x011a, RESOLUTION_UNIT_TAG = 0x0128 };

exif_facts exif_read(const uint8_t *block, size_t size)
{
    exif_facts facts = {0};
    if (BYTES_AT(block, size, 0, EXIF_PREFIX)) {
        block += sizeof EXIF_PREFIX - 1;
        size -= sizeof EXIF_PREFIX - 1;
    }
    bool big = BYTES_AT(block, size, 0, "MM\0*");
    if (size < HEADER_SIZE || !(big || BYTES_AT(block, size, 0, "II*\0")))
        return facts;
    size_t directory = read_integer(block + 4, 4, big);
    if (directory > size - 2)
        return facts;
    size_t count = MIN(read_integer(block + directory, 2, big), (size - directory - 2) / ENTRY_SIZE);
    uint32_t unit = UNIT_INCH;
    double resolution = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = block + directory + 2 + i * ENTRY_SIZE;
        uint32_t tag = read_integer(entry, 2, big), offset = read_integer(entry + 8, 4, big);
        uint32_t value = read_integer(entry + 2, 2, big) == TYPE_LONG ? offset : read_integer(entry + 8, 2, big);
        if (tag == ORIENTATION_TAG && !facts.orientation && value <= 8)
            facts.orientation = (int)value;
        else if (tag == RESOLUTION_UNIT_TAG)
            unit = value;
        else if (tag == X_RESOLUTION_TAG && offset <= size - FRACTION_SIZE)
            resolution =
                read_integer(block + offset, 4, big) / (double)MAX(read_integer(block + offset + 4, 4, big), 1);
    }
    facts.dpi = dpi_of(resolution, unit);
    return facts;
}

void page_take_exif(stored_page *page, exif_facts exif)
{
    page->facts.orientation = MAX(exif.orientation, 1);
    page->facts.dpi = exif.dpi;
}
