/* PNG out. Every row has the Up filter: Paeth's would make crops 4% smaller, and take longer than all the rest. */
#include "codecs/encode.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "codecs/deflate.h"
#include "codecs/png_filter.h"
#include "core/image.h"
#include "core/memory.h"

enum {
    BLOCK_SIZE = 128 << 10, /* bytes of rows that are filtered and compressed together, in the cache */
    LONGEST_ROW = 1 << 29,  /* bytes; its chunk could pass PNG's limit of 2^31 */
};

static void add_number(buffer *out, uint32_t value)
{
    value = htobe32(value);
    buffer_add(out, &value, sizeof value);
}

/* Returns where the chunk's type is, for end_chunk(). */
static size_t begin_chunk(buffer *out, const char *type)
{
    add_number(out, 0);
    const size_t start = out->size;
    buffer_add_text(out, type);
    return start;
}

static void end_chunk(buffer *out, size_t start)
{
    if (out->failed)
        return;
    const uint32_t length = htobe32((uint32_t)(out->size - start - 4));
    memcpy(out->data + start - sizeof length, &length, sizeof length);
    add_number(out, libdeflate_crc32(0, out->data + start, out->size - start));
}

static void add_header(ocrprep_view image, buffer *out)
{
    static const uint8_t colour_types[] = {[1] = 0, [2] = 4, [3] = 2, [4] = 6};
    buffer_add_text(out, "\x89PNG\r\n\x1A\n");
    const size_t chunk = begin_chunk(out, "IHDR");
    add_number(out, (uint32_t)image.width);
    add_number(out, (uint32_t)image.height);
    buffer_add(out, (const uint8_t[]){8, colour_types[image.channels], 0, 0, 0}, 5);
    end_chunk(out, chunk);
}

/* One zlib stream runs through the chunks, each of which has a block of `rows` rows. */
static void add_pixels(ocrprep_view image, int rows, uint8_t *filtered, buffer *out)
{
    const size_t row_size = (size_t)image.width * image.channels;
    deflate_stream stream = {0};
    uint32_t checksum = 1;
    for (int y = 0; y < image.height;) {
        const size_t chunk = begin_chunk(out, "IDAT");
        if (y == 0)
            buffer_add_text(out, "\x78\x01"); /* Deflate, for speed */
        size_t size = 0;
        for (const int end = y + MIN(rows, image.height - y); y < end; y++, size += 1 + row_size)
            png_filter_up(view_row(image, y), y > 0 ? view_row(image, y - 1) : NULL, row_size, filtered + size);
        checksum = libdeflate_adler32(checksum, filtered, size);
        deflate_block(&stream, filtered, size, y == image.height, out);
        if (y == image.height)
            add_number(out, checksum);
        end_chunk(out, chunk);
    }
}

ocrprep_status encode_png(ocrprep_view image, buffer *out, ocrprep_error *error)
{
    const size_t row_size = 1 + (size_t)image.width * image.channels;
    if (row_size > LONGEST_ROW)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the image is %d x %d, too large to write as PNG", image.width,
                    image.height);
    const int rows = (int)CLAMP(BLOCK_SIZE / row_size, 1, (size_t)image.height);
    uint8_t *filtered = alloc_array(rows, row_size);
    if (!filtered)
        return FAIL_MEMORY(error);
    add_header(image, out);
    add_pixels(image, rows, filtered, out);
    end_chunk(out, begin_chunk(out, "IEND"));
    free(filtered);
    return buffer_status(out, error);
}
