/* What a decoder provides, and what it may use. */
#ifndef CODECS_FORMAT_H
#define CODECS_FORMAT_H

#include "codecs/document.h"
#include "core/image.h"
#include "core/memory.h"
#include "settings/input.h"

#include <string.h>

/* A page as its file stores it. */
typedef struct stored_page {
    bool header_only;     /* the decoder stops after page_admit() */
    page_facts facts;     /* the decoder sets any orientation, resolution, PDF facts and warnings */
    double pixel_aspect;  /* a pixel's height over its width; starts as 1 */
    ocrprep_image *image; /* grey or RGB, then straight alpha if any. The caller frees it, also after a failure */
} stored_page;

typedef struct image_format {
    const char *name;
    const char *extensions; /* each with a dot before it and a space after */
    bool (*recognise)(const uint8_t *head, size_t size);
    bool seeks; /* reads through `descriptor`, not `bytes` */
    /* Optional: counts the pages and sets `state`. */
    ocrprep_status (*open)(ocrprep_document *document, ocrprep_error *error);
    /* `index` counts from 0. Runs on several threads at once. */
    ocrprep_status (*read)(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error);
    /* Optional: frees what `state` points to. Also called after a failed open. */
    void (*close)(void *state);
    size_t state_size; /* `state` starts as this many zero bytes */
} image_format;

extern const image_format jpeg_format, png_format, tiff_format, webp_format, bmp_format, gif_format, pnm_format,
    pdf_format, heic_format, avif_format, jpeg2000_format;

/* Recognisers see at most this many bytes. */
#define HEAD_SIZE 1024

/* `path` is NULL for bytes that have no name. */
ocrprep_status format_recognise(const uint8_t *head, size_t size, const char *path, const image_format **format,
                                ocrprep_error *error);

struct ocrprep_document {
    const image_format *format;
    input_settings settings;
    const uint8_t *bytes;
    size_t size;
    int descriptor; /* or -1 */
    int page_count;
    char warning[300];
    void *state;
    buffer contents; /* owns `bytes`, unless the caller does */
    char *pages;     /* owns settings.pages */
};

/* Sets the page count, or refuses it. */
ocrprep_status document_set_page_count(ocrprep_document *document, int64_t count, ocrprep_error *error);
/* Records the stored size, or refuses it. A decoder calls this before it allocates for pixels. */
ocrprep_status page_admit(const ocrprep_document *document, stored_page *page, int64_t width, int64_t height,
                          ocrprep_error *error);
/* Gives an admitted page its image. */
ocrprep_status page_allocate(stored_page *page, int channels, ocrprep_error *error);
void page_add_warning(stored_page *page, const char *format, ...) PRINTF_LIKE(2);

#define FAIL_CUT_OFF(error, name) FAIL(error, OCRPREP_BAD_DATA, "the %s data ends early", name)
#define FAIL_DAMAGED(error, name, cause) FAIL(error, OCRPREP_BAD_DATA, "the %s data is damaged: %s", name, cause)

/* Whether a string literal, which may hold NULs, stands at an offset. */
#define BYTES_AT(bytes, size, offset, literal) \
    ((size) >= (offset) + sizeof(literal) - 1 && memcmp((bytes) + (offset), literal, sizeof(literal) - 1) == 0)

/* An unsigned integer of 1 to 4 bytes. */
static inline uint32_t read_integer(const uint8_t *bytes, int size, bool big_endian)
{
    uint32_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

static inline uint32_t little_endian(const uint8_t *bytes, int size)
{
    return read_integer(bytes, size, false);
}

static inline uint32_t big_endian(const uint8_t *bytes, int size)
{
    return read_integer(bytes, size, true);
}

/* Sample `index` of a row that is packed from each byte's high bit down. `bits` is 1 to 16. */
static inline uint32_t packed_sample(const uint8_t *row, size_t index, int bits)
{
    size_t first = index * bits, last = first + bits - 1;
    uint32_t window = big_endian(row + first / 8, (int)(last / 8 - first / 8) + 1);
    return window >> (7 - last % 8) & ((1U << bits) - 1);
}

/* Maps 0 to `most` onto 0 to 255. */
static inline uint8_t scale_sample(uint32_t value, uint32_t most)
{
    return value >= most ? 255 : (uint8_t)(((uint64_t)value * 255 + most / 2) / most);
}

/* levels[value] = scale_sample(value, full), for each value up to `most`. */
static inline void fill_levels(uint8_t *levels, uint32_t most, uint32_t full)
{
    for (uint32_t value = 0; value <= most; value++)
        levels[value] = scale_sample(value, full);
}

static inline uint8_t unpremultiply(uint32_t colour, uint32_t alpha)
{
    return alpha == 255 ? colour : scale_sample(colour, alpha);
}

#define METRES_PER_INCH 0.0254
/* The units of a resolution, as TIFF and EXIF number them. */
enum { UNIT_INCH = 2, UNIT_CENTIMETRE = 3 };

/* 0 for any other unit. */
static inline double dpi_of(double resolution, uint32_t unit)
{
    return unit == UNIT_INCH ? resolution : unit == UNIT_CENTIMETRE ? resolution * 100 * METRES_PER_INCH : 0;
}

/* CMYK to RGB without a colour profile: what one ink lets through, times what the black ink does. Each is 0 to 255. */
static inline uint8_t light_through(unsigned ink_passes, unsigned black_passes)
{
    return (ink_passes * black_passes + 127) / 255;
}

#endif
