/* PNG out. Every row has Paeth's filter, and is compressed a block at a time while it is still in the cache. */
#include "codecs/deflate_runs.h"
#include "codecs/encode.h"
#include "core/image.h"
#include "core/memory.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { PAETH_FILTER = 4, LENGTH_SIZE = 4, TYPE_SIZE = 4 };

/* Whichever of the three is nearest to left + above - corner. In this form the compiler can work on vectors of bytes.
 */
static uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner)
{
    const uint8_t low = MIN(left, above), high = MAX(left, above);
    const uint8_t over_low = MAX(corner, low) - low, under_high = high - MIN(corner, high);
    const uint8_t other = over_low <= (uint8_t)(under_high >> 1) ? high : corner;
    return under_high <= (uint8_t)(over_low >> 1) ? low : other;
}

/* Bytes `first` to `end` of row y. What lies outside the image counts as 0. */
static void filter_part(ocrprep_view image, int y, size_t first, size_t end, uint8_t *restrict out)
{
    const size_t step = image.channels;
    const uint8_t *row = view_row(image, y), *above = view_row(image, MAX(y - 1, 0));
    size_t i = first;
    for (; i < MIN(step, end); i++)
        *out++ = row[i] - (y > 0 ? above[i] : 0);
    for (; y == 0 && i < end; i++)
        *out++ = row[i] - row[i - step];
    for (; i < end; i++)
        *out++ = row[i] - paeth(row[i - step], above[i], above[i - step]);
}

static void add_number(buffer *out, uint32_t number)
{
    number = htobe32(number);
    buffer_add(out, &number, sizeof number);
}

/* Returns where it starts, for end_chunk(). */
static size_t start_chunk(buffer *out, const char *type)
{
    const size_t start = out->size;
    add_number(out, 0);
    buffer_add(out, type, TYPE_SIZE);
    return start;
}

static void end_chunk(buffer *out, size_t start)
{
    if (out->failed)
        return;
    const size_t size = out->size - start - LENGTH_SIZE;
    const uint32_t length = htobe32(size - TYPE_SIZE);
    memcpy(out->data + start, &length, sizeof length);
    add_number(out, libdeflate_crc32(0, out->data + start + LENGTH_SIZE, size));
}

/* A zlib stream of the filtered rows, in blocks of `room` bytes. */
static void add_pixels(ocrprep_view image, uint8_t *block, size_t room, buffer *out)
{
    const size_t row_size = (size_t)image.width * image.channels;
    deflate_stream stream = {out};
    uint32_t checksum = 1;
    size_t used = 0;
    buffer_add(out, "\x78\x01", 2);
    for (int y = 0; y < image.height; y++) {
        block[used++] = PAETH_FILTER;
        for (size_t first = 0, end; first < row_size; first = end) {
            end = MIN(row_size, first + room - used);
            filter_part(image, y, first, end, block + used);
            used += end - first;
            const bool last = y == image.height - 1 && end == row_size;
            if (used == room || last) {
                checksum = libdeflate_adler32(checksum, block, used);
                deflate_block(&stream, block, used, last);
                used = 0;
            }
        }
    }
    add_number(out, checksum);
}

ocrprep_status encode_png(ocrprep_view image, buffer *out, ocrprep_error *error)
{
    /* One chunk holds all the pixels, and data that does not compress grows a little. */
    const size_t most = INT32_MAX - INT32_MAX / 64, row_size = (size_t)image.width * image.channels + 1;
    if (row_size > most / image.height)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the image is %d x %d, too large to write as PNG", image.width,
                    image.height);
    const size_t size = row_size * image.height, room = size / (size / DEFLATE_MOST_BLOCK + 1) + 1;
    uint8_t *block = alloc_array(room, 1);
    if (!block)
        return FAIL_MEMORY(error);

    static const uint8_t colour_types[] = {[1] = 0, [2] = 4, [3] = 2, [4] = 6}; /* by channels */
    const uint8_t form[] = {8, colour_types[image.channels], 0, 0, 0};          /* 8 bits, not interlaced */
    buffer_add_text(out, "\x89PNG\r\n\x1a\n");
    size_t chunk = start_chunk(out, "IHDR");
    add_number(out, image.width);
    add_number(out, image.height);
    buffer_add(out, form, sizeof form);
    end_chunk(out, chunk);

    chunk = start_chunk(out, "IDAT");
    add_pixels(image, block, room, out);
    end_chunk(out, chunk);
    end_chunk(out, start_chunk(out, "IEND"));
    free(block);
    return buffer_status(out, error);
}
