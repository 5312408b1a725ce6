/* PNG in: the chunks. The decoder is ours because, with libdeflate, it is faster than libpng's and stb_image's. */
#include "codecs/png.h"

#include "codecs/exif.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIGNATURE_SIZE = 8, CHUNK_OVERHEAD = 12, HEADER_SIZE = 13, DENSITY_SIZE = 9, PER_METRE = 1 };

typedef struct png_chunk {
    const uint8_t *type, *data;
    size_t size;
} png_chunk;

typedef struct png_state {
    uint32_t width, height;
    png_layout layout;
    bool has_palette;
    size_t data_at, data_chunks; /* where the first IDAT chunk starts, and how many there are */
    exif_facts exif;
    double dpi;
} png_state;

static bool is_type(png_chunk chunk, const char *type)
{
    return memcmp(chunk.type, type, 4) == 0;
}

/* A chunk that the picture needs has a capital first letter. */
static bool is_critical(png_chunk chunk)
{
    return !(chunk.type[0] & 0x20);
}

/* The chunk that starts at `*at`, which moves on to the next. */
static png_chunk next_chunk(const ocrprep_document *document, size_t *at)
{
    const uint8_t *start = document->bytes + *at;
    png_chunk chunk = {start + 4, start + 8, big_endian(start, 4)};
    *at += CHUNK_OVERHEAD + chunk.size;
    return chunk;
}

static ocrprep_status take_chunk(const ocrprep_document *document, size_t *at, png_chunk *chunk, ocrprep_error *error)
{
    if (*at + CHUNK_OVERHEAD > document->size)
        return FAIL_CUT_OFF(error, "PNG");
    *chunk = next_chunk(document, at);
    if (*at > document->size)
        return FAIL_CUT_OFF(error, "PNG");
    /* Like libpng, we mind a wrong checksum only in a chunk that the picture needs. */
    if (is_critical(*chunk) &&
        libdeflate_crc32(0, chunk->type, 4 + chunk->size) != big_endian(chunk->data + chunk->size, 4))
        return FAIL_DAMAGED(error, "PNG", "a checksum is wrong");
    return OCRPREP_OK;
}

static ocrprep_status read_header(png_chunk chunk, png_state *state, ocrprep_error *error)
{
    static const int samples[256] = {
        [PNG_GREY] = 1, [PNG_RGB] = 3, [PNG_INDEXED] = 1, [PNG_GREY_ALPHA] = 2, [PNG_RGBA] = 4,
    };
    if (!is_type(chunk, "IHDR") || chunk.size != HEADER_SIZE)
        return FAIL_DAMAGED(error, "PNG", "it does not begin with a header");
    png_layout *layout = &state->layout;
    state->width = big_endian(chunk.data, 4);
    state->height = big_endian(chunk.data + 4, 4);
    layout->depth = chunk.data[8];
    layout->colour_type = chunk.data[9];
    layout->samples = samples[layout->colour_type];
    int compression = chunk.data[10], filtering = chunk.data[11], interlacing = chunk.data[12];
    layout->interlaced = interlacing == 1;
    int least = layout->samples > 1 ? 8 : 1, most = layout->colour_type == PNG_INDEXED ? 8 : 16;
    bool has_depth = __builtin_popcount(layout->depth) == 1 && layout->depth >= least && layout->depth <= most;
    if (!layout->samples || !has_depth || compression != 0 || filtering != 0 || interlacing > 1)
        return FAIL_DAMAGED(error, "PNG", "its header gives a depth, a colour type or a method that does not exist");
    for (size_t i = 0; i < COUNT_OF(layout->palette); i++)
        layout->palette[i][3] = 255;
    return OCRPREP_OK;
}

static ocrprep_status read_palette(png_chunk chunk, png_state *state, ocrprep_error *error)
{
    if (chunk.size % 3 || chunk.size / 3 > COUNT_OF(state->layout.palette))
        return FAIL_DAMAGED(error, "PNG", "its palette has an impossible length");
    for (size_t i = 0; i < chunk.size / 3; i++)
        memcpy(state->layout.palette[i], chunk.data + 3 * i, 3);
    state->has_palette = chunk.size > 0;
    return OCRPREP_OK;
}

static ocrprep_status read_transparency(png_chunk chunk, png_state *state, ocrprep_error *error)
{
    png_layout *layout = &state->layout;
    bool indexed = layout->colour_type == PNG_INDEXED;
    bool fits = indexed ? state->has_palette && chunk.size <= COUNT_OF(layout->palette)
                        : layout->samples % 2 == 1 && chunk.size == 2 * (size_t)layout->samples;
    if (!fits || state->data_chunks > 0)
        return FAIL_DAMAGED(error, "PNG", "its transparency does not fit its colours, or comes after its pixels");
    layout->has_transparency = true;
    for (size_t i = 0; indexed && i < chunk.size; i++)
        layout->palette[i][3] = chunk.data[i];
    for (size_t c = 0; !indexed && c < (size_t)layout->samples; c++)
        layout->key[c] = big_endian(chunk.data + 2 * c, 2) & ((1U << layout->depth) - 1);
    return OCRPREP_OK;
}

/* Any chunk between the header and the end. */
static ocrprep_status read_chunk(ocrprep_document *document, png_chunk chunk, ocrprep_error *error)
{
    png_state *state = document->state;
    if (is_type(chunk, "PLTE"))
        return read_palette(chunk, state, error);
    if (is_type(chunk, "tRNS"))
        return read_transparency(chunk, state, error);
    if (is_type(chunk, "IDAT")) {
        if (state->layout.colour_type == PNG_INDEXED && !state->has_palette)
            return FAIL_DAMAGED(error, "PNG", "its palette is missing");
        if (state->data_chunks++ == 0)
            state->data_at = chunk.type - 4 - document->bytes;
    } else if (is_type(chunk, "eXIf")) {
        state->exif = exif_read(chunk.data, chunk.size);
    } else if (is_type(chunk, "pHYs") && chunk.size == DENSITY_SIZE && chunk.data[8] == PER_METRE) {
        state->dpi = big_endian(chunk.data, 4) * METRES_PER_INCH;
    } else if (is_type(chunk, "acTL") && chunk.size >= 4 && big_endian(chunk.data, 4) > 1) {
        snprintf(document->warning, sizeof document->warning,
                 "only the still image of this animated PNG was read, not its %u frames", big_endian(chunk.data, 4));
    } else if (is_critical(chunk)) {
        return FAIL_DAMAGED(error, "PNG", "a chunk that the picture needs is unknown, or is out of place");
    }
    return OCRPREP_OK;
}

static ocrprep_status open_png(ocrprep_document *document, ocrprep_error *error)
{
    png_state *state = document->state;
    if (document->size >= SIGNATURE_SIZE && !BYTES_AT(document->bytes, document->size, 4, "\r\n\x1a\n"))
        return FAIL_DAMAGED(error, "PNG", "its line ends were converted, as by a transfer in text mode");
    size_t at = SIGNATURE_SIZE;
    png_chunk chunk;
    TRY(take_chunk(document, &at, &chunk, error));
    state->layout.from_apple = is_type(chunk, "CgBI");
    if (state->layout.from_apple)
        TRY(take_chunk(document, &at, &chunk, error));
    TRY(read_header(chunk, state, error));
    for (;;) {
        TRY(take_chunk(document, &at, &chunk, error));
        if (is_type(chunk, "IEND"))
            return state->data_chunks > 0 ? OCRPREP_OK : FAIL_DAMAGED(error, "PNG", "it has no pixels");
        TRY(read_chunk(document, chunk, error));
    }
}

/* libdeflate takes a stream only in one piece. */
static ocrprep_status read_joined(const ocrprep_document *document, stored_page *page, ocrprep_error *error)
{
    const png_state *state = document->state;
    uint8_t *joined = alloc_array(document->size - state->data_at, 1);
    if (!joined)
        return FAIL_MEMORY(error);
    size_t size = 0;
    for (size_t at = state->data_at, left = state->data_chunks; left > 0;) {
        png_chunk chunk = next_chunk(document, &at);
        if (is_type(chunk, "IDAT")) {
            memcpy(joined + size, chunk.data, chunk.size);
            size += chunk.size;
            left--;
        }
    }
    ocrprep_status status = png_read_pixels(&state->layout, joined, size, page, error);
    free(joined);
    return status;
}

static ocrprep_status read_png(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    (void)index;
    const png_state *state = document->state;
    page_take_exif(page, state->exif);
    page->facts.dpi = state->dpi > 0 ? state->dpi : page->facts.dpi;
    TRY(page_admit(document, page, state->width, state->height, error));
    if (page->header_only)
        return OCRPREP_OK;
    if (state->data_chunks > 1)
        return read_joined(document, page, error);
    size_t at = state->data_at;
    png_chunk only = next_chunk(document, &at);
    return png_read_pixels(&state->layout, only.data, only.size, page, error);
}

static bool is_png(const uint8_t *head, size_t size)
{
    return BYTES_AT(head, size, 0, "\x89PNG");
}

const image_format png_format = {
    "PNG", ".png ", is_png, .open = open_png, .read = read_png, .state_size = sizeof(png_state),
};
