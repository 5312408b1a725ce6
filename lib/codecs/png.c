/* PNG in. We check the chunks and read what stb_image skips; it decodes the pixels. */
#include "codecs/exif.h"
#include "codecs/format.h"
#include "codecs/stb.h"

#include <libdeflate.h>
#include <stdio.h>

enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12, HEADER_SIZE = 13, FULL_PALETTE_SIZE = 3 * 256 };

typedef struct png_chunk {
    const uint8_t *type, *data;
    size_t size;
} png_chunk;

typedef struct png_state {
    uint32_t width, height;
    int orientation;
    png_chunk palette;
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
    size_t at = SIGNATURE_SIZE;
    if (document->size >= SIGNATURE_SIZE && !BYTES_AT(document->bytes, document->size, 4, "\r\n\x1a\n"))
        return FAIL_DAMAGED(error, "PNG", "its line ends were converted, as by a transfer in text mode");
    png_chunk chunk;
    do {
        TRY(take_chunk(document, &at, &chunk, error));
        if (is_type(chunk, "IHDR") && chunk.size == HEADER_SIZE && state->width == 0) {
            state->width = big_endian(chunk.data, 4);
            state->height = big_endian(chunk.data + 4, 4);
        } else if (is_type(chunk, "PLTE") && !state->palette.data) {
            state->palette = chunk;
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

static ocrprep_status read_png(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    (void)index;
    const png_state *state = document->state;
    page->facts.orientation = state->orientation;
    TRY(page_admit(document, page, state->width, state->height, error));
    if (page->header_only)
        return OCRPREP_OK;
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
