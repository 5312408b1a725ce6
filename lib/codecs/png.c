/* PNG in. We check the chunks and read what stb_image skips; it decodes the pixels. */
#include "codecs/exif.h"
#include "codecs/format.h"
#include "codecs/stb.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdio.h>

enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12, HEADER_SIZE = 13, FULL_PALETTE_SIZE = 3 * 256 };
enum { DEPTH_AT = 8, COLOUR_TYPE_AT = 9, INTERLACE_AT = 12 }; /* in the header */
enum { GREY = 0, INDEXED = 3 };

typedef struct png_chunk {
    const uint8_t *type, *data;
    size_t size;
} png_chunk;

typedef struct png_state {
    uint32_t width, height;
    int orientation;
    png_chunk header, palette;
    bool plain; /* no chunk changes what a sample means, but for the palette */
} png_state;

static bool is_type(png_chunk chunk, const char *type)
{
    return memcmp(chunk.type, type, 4) == 0;
}

static ocrprep_status take_chunk(const ocrprep_document *document, size_t *at, png_chunk *chunk, ocrprep_error *error)
{
    if (*at + CHUNK_OVERHEAD > document->size)
        return FAIL_CUT_OFF(error, "PNG");
    const uint8_t *start = document->bytes + *at;
    *chunk = (png_chunk){start + 4, start + 8, big_endian(start, 4)};
    if (chunk->size > document->size - *at - CHUNK_OVERHEAD)
        return FAIL_CUT_OFF(error, "PNG");
    *at += CHUNK_OVERHEAD + chunk->size;
    /* Like libpng, we mind a wrong checksum only in a chunk that the picture needs. */
    bool critical = !(chunk->type[0] & 0x20);
    if (critical && libdeflate_crc32(0, chunk->type, 4 + chunk->size) != big_endian(chunk->data + chunk->size, 4))
        return FAIL_DAMAGED(error, "PNG", "a checksum is wrong");
    return OCRPREP_OK;
}

static ocrprep_status open_png(ocrprep_document *document, ocrprep_error *error)
{
    png_state *state = document->state;
    state->orientation = 1;
    state->plain = true;
    size_t at = SIGNATURE_SIZE;
    if (document->size >= SIGNATURE_SIZE && !BYTES_AT(document->bytes, document->size, 4, "\r\n\x1a\n"))
        return FAIL_DAMAGED(error, "PNG", "its line ends were converted, as by a transfer in text mode");
    png_chunk chunk;
    do {
        TRY(take_chunk(document, &at, &chunk, error));
        if (is_type(chunk, "IHDR") && chunk.size == HEADER_SIZE && state->width == 0) {
            state->header = chunk;
            state->width = big_endian(chunk.data, 4);
            state->height = big_endian(chunk.data + 4, 4);
        } else if (is_type(chunk, "PLTE") && !state->palette.data) {
            state->palette = chunk;
        } else if (is_type(chunk, "tRNS") || is_type(chunk, "CgBI") || is_type(chunk, "PLTE")) {
            state->plain = false;
        } else if (is_type(chunk, "eXIf")) {
            state->orientation = exif_orientation(chunk.data, chunk.size);
        } else if (is_type(chunk, "acTL") && chunk.size >= 4 && big_endian(chunk.data, 4) > 1) {
            snprintf(document->warning, sizeof document->warning,
                     "only the still image of this animated PNG was read, not its %u frames",
                     big_endian(chunk.data, 4));
        }
    } while (!is_type(chunk, "IEND"));
    return OCRPREP_OK;
}

/* For a pixel past the palette's end stb reads whatever its stack holds. In libpng, and in this copy, it is black. */
static ocrprep_status decode_with_full_palette(const ocrprep_document *document, png_chunk palette,
                                               ocrprep_image **image, ocrprep_error *error)
{
    static const uint8_t black[FULL_PALETTE_SIZE];
    const uint8_t start[] = {0, 0, FULL_PALETTE_SIZE >> 8, FULL_PALETTE_SIZE & 255},
                  *rest = palette.data + palette.size;
    buffer copy = {0};
    buffer_add(&copy, document->bytes, palette.type - sizeof start - document->bytes);
    buffer_add(&copy, start, sizeof start);
    buffer_add(&copy, palette.type, rest - palette.type);
    buffer_add(&copy, black, sizeof black - palette.size);
    buffer_add(&copy, rest, document->bytes + document->size - rest); /* stb reads no checksum */
    ocrprep_status status = buffer_status(&copy, error);
    if (status == OCRPREP_OK)
        status = stb_decode((const uint8_t *)copy.data, copy.size, "PNG", image, error);
    buffer_free(&copy);
    return status;
}

/* Whether the page is of greys that take a byte or less and need looking up, as most scanned books are. If so, gives
 * the grey of each sample value. */
static bool find_greys(const png_state *state, uint8_t greys[256])
{
    const uint8_t *header = state->header.data;
    const int depth = header[DEPTH_AT];
    if (!state->plain || header[INTERLACE_AT] || (depth != 1 && depth != 2 && depth != 4 && depth != 8))
        return false;
    if (header[COLOUR_TYPE_AT] == GREY) {
        for (int value = 0; value < 1 << depth; value++)
            greys[value] = value * 255 / ((1 << depth) - 1);
        return depth < 8;
    }
    const png_chunk palette = state->palette;
    if (header[COLOUR_TYPE_AT] != INDEXED || palette.size == 0 || palette.size > FULL_PALETTE_SIZE || palette.size % 3)
        return false;
    for (size_t i = 0; i < palette.size; i += 3) {
        if (palette.data[i] != palette.data[i + 1] || palette.data[i] != palette.data[i + 2])
            return false;
        greys[i / 3] = palette.data[i];
    }
    return true;
}

static void unpack_greys(const ocrprep_image *packed, int depth, const uint8_t *greys, ocrprep_image *image)
{
    const int per_byte = 8 / depth;
    uint8_t pixels[256][8] = {0};
    for (int byte = 0; byte < 256; byte++)
        for (int i = 0; i < per_byte; i++)
            pixels[byte][i] = greys[(byte << i * depth & 255) >> (8 - depth)];
    for (int y = 0, width = image->width; y < image->height; y++) {
        const uint8_t *in = image_row(packed, y);
        uint8_t *out = image_row(image, y);
        int x = 0;
        for (; x + 8 <= width; x += per_byte)
            memcpy(out + x, pixels[*in++], 8);
        for (; x < width; x += per_byte)
            memcpy(out + x, pixels[*in++], MIN(per_byte, width - x));
    }
}

/* stb would make three bytes of each pixel, one at a time. Told that each byte is a grey pixel, it undoes the filters
 * just the same and leaves the rest to us. */
static ocrprep_status decode_greys(const ocrprep_document *document, const uint8_t *greys, stored_page *page,
                                   ocrprep_error *error)
{
    const png_state *state = document->state;
    const int depth = state->header.data[DEPTH_AT];
    buffer copy = {0};
    buffer_add(&copy, document->bytes, document->size);
    TRY(buffer_status(&copy, error));
    char *header = copy.data + (state->header.data - document->bytes);
    const uint32_t row_size = htobe32((state->width * depth + 7) / 8);
    memcpy(header, &row_size, sizeof row_size);
    header[DEPTH_AT] = 8;
    header[COLOUR_TYPE_AT] = GREY;

    ocrprep_image *packed = NULL;
    ocrprep_status status = stb_decode((const uint8_t *)copy.data, copy.size, "PNG", &packed, error);
    buffer_free(&copy);
    if (status == OCRPREP_OK)
        status = page_allocate(page, 1, error);
    if (status == OCRPREP_OK)
        unpack_greys(packed, depth, greys, page->image);
    ocrprep_image_free(packed);
    return status;
}

static ocrprep_status read_png(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    (void)index;
    const png_state *state = document->state;
    page->facts.orientation = state->orientation;
    TRY(page_admit(document, page, state->width, state->height, error));
    if (page->header_only)
        return OCRPREP_OK;
    page->is_deep = state->header.data[DEPTH_AT] == 16;
    uint8_t greys[256] = {0};
    if (find_greys(state, greys))
        return decode_greys(document, greys, page, error);
    if (state->palette.size > 0 && state->palette.size < FULL_PALETTE_SIZE && state->palette.size % 3 == 0)
        return decode_with_full_palette(document, state->palette, &page->image, error);
    return stb_decode(document->bytes, document->size, "PNG", &page->image, error);
}

static bool is_png(const uint8_t *head, size_t size)
{
    return BYTES_AT(head, size, 0, "\x89PNG");
}

const image_format png_format = {
    "PNG", ".png ", is_png, .open = open_png, .read = read_png, .state_size = sizeof(png_state),
};
