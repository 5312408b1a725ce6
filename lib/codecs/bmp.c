/* BMP. The decoder is ours because stb_image refuses run-length files, and passes cut-off ones. */
#include "codecs/format.h"

enum { FILE_HEADER_SIZE = 14, CORE_HEADER_SIZE = 12, INFO_HEADER_SIZE = 40, OS2_HEADER_SIZE = 64, MASKS_AT = 54 };
enum { PLAIN, RUNS_8, RUNS_4, BIT_FIELDS, ALPHA_BIT_FIELDS = 6 };
enum { END_OF_ROW, END_OF_IMAGE, MOVE };

typedef struct bmp_header {
    int64_t width, height;
    bool top_down;
    int bits;
    double dpi;
    uint32_t compression;
    uint32_t masks[4]; /* of red, green, blue and alpha */
    uint8_t palette[256][3];
    size_t pixels_at;
} bmp_header;

static ocrprep_status read_masks(const uint8_t *bytes, size_t info_size, bmp_header *header, ocrprep_error *error)
{
    static const uint32_t masks_16[4] = {0x7c00, 0x3e0, 0x1f}, masks_32[4] = {0xff0000, 0xff00, 0xff, 0xff000000};
    if (header->compression == PLAIN) {
        memcpy(header->masks, header->bits == 16 ? masks_16 : masks_32,
               (header->bits == 32 ? 4 : 3) * sizeof(uint32_t));
        return OCRPREP_OK;
    }
    size_t count = info_size >= INFO_HEADER_SIZE + 16 || header->compression == ALPHA_BIT_FIELDS ? 4 : 3;
    if (header->pixels_at < MASKS_AT + 4 * count)
        return FAIL_DAMAGED(error, "BMP", "its colour masks are missing");
    for (size_t i = 0; i < count; i++)
        header->masks[i] = little_endian(bytes + MASKS_AT + 4 * i, 4);
    return OCRPREP_OK;
}

static ocrprep_status read_palette(const uint8_t *bytes, size_t info_size, bmp_header *header, ocrprep_error *error)
{
    size_t start = FILE_HEADER_SIZE + info_size, entry_size = info_size == CORE_HEADER_SIZE ? 3 : 4;
    size_t count = MIN((header->pixels_at - start) / entry_size, 256);
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            header->palette[i][c] = bytes[start + i * entry_size + 2 - c];
    return count > 0 ? OCRPREP_OK : FAIL_DAMAGED(error, "BMP", "its palette is missing");
}

static bool is_supported(const bmp_header *header, size_t info_size)
{
    int bits = header->bits;
    switch (header->compression) {
    case PLAIN:
        return bits == 1 || bits == 2 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    case RUNS_8:
        return bits == 8;
    case RUNS_4:
        return bits == 4;
    case BIT_FIELDS:
    case ALPHA_BIT_FIELDS:
        return (bits == 16 || bits == 32) && info_size != OS2_HEADER_SIZE;
    default:
        return false;
    }
}

static ocrprep_status read_header(const uint8_t *bytes, size_t size, bmp_header *header, ocrprep_error *error)
{
    const uint8_t *info = bytes + FILE_HEADER_SIZE;
    size_t info_size = little_endian(info, 4);
    header->pixels_at = little_endian(bytes + 10, 4);
    if (header->pixels_at > size)
        return FAIL_CUT_OFF(error, "BMP");
    if (header->pixels_at < FILE_HEADER_SIZE + info_size)
        return FAIL_DAMAGED(error, "BMP", "its pixels start inside its header");
    int side_size = info_size == CORE_HEADER_SIZE ? 2 : 4;
    header->width = (int32_t)little_endian(info + 4, side_size);
    header->height = (int32_t)little_endian(info + 4 + side_size, side_size);
    header->bits = (int)little_endian(info + 6 + 2 * side_size, 2);
    header->compression = info_size >= INFO_HEADER_SIZE ? little_endian(info + 16, 4) : PLAIN;
    header->dpi = info_size >= INFO_HEADER_SIZE ? little_endian(info + 24, 4) * METRES_PER_INCH : 0;
    header->top_down = header->height < 0;
    header->height = header->top_down ? -header->height : header->height;
    if (!is_supported(header, info_size))
        return FAIL(error, OCRPREP_UNSUPPORTED, "BMP files of %d bits with compression %u are not supported",
                    header->bits, header->compression);
    return header->bits <= 8 ? read_palette(bytes, info_size, header, error)
                             : read_masks(bytes, info_size, header, error);
}

static uint8_t *stored_row(const bmp_header *header, const ocrprep_image *image, int64_t row)
{
    return image_row(image, (int)(header->top_down ? row : image->height - 1 - row));
}

static uint8_t masked_sample(uint32_t pixel, uint32_t mask)
{
    if (mask == 0)
        return 0;
    int shift = __builtin_ctz(mask);
    uint32_t value = (pixel & mask) >> shift;
    return mask >> shift == 255 ? value : scale_sample(value, mask >> shift);
}

static void convert_row(const bmp_header *header, const uint8_t *from, uint8_t *to, int channels)
{
    int pixel_size = header->bits / 8;
    for (int64_t x = 0; x < header->width; x++, to += channels) {
        if (header->bits <= 8) {
            memcpy(to, header->palette[packed_sample(from, x, header->bits)], 3);
        } else if (header->bits == 24) {
            to[0] = from[3 * x + 2];
            to[1] = from[3 * x + 1];
            to[2] = from[3 * x];
        } else {
            uint32_t pixel = little_endian(from + x * pixel_size, pixel_size);
            for (int c = 0; c < channels; c++)
                to[c] = masked_sample(pixel, header->masks[c]);
        }
    }
}

/* Most writers of 32-bit files leave the fourth byte at 0, and mean nothing by it. */
static void ignore_unused_alpha(ocrprep_image *image)
{
    size_t size = image->stride * image->height;
    for (size_t i = 3; i < size; i += 4)
        if (image->pixels[i])
            return;
    for (size_t i = 3; i < size; i += 4)
        image->pixels[i] = 255;
}

static ocrprep_status read_rows(const bmp_header *header, const uint8_t *data, size_t size, stored_page *page,
                                ocrprep_error *error)
{
    size_t stride = ((size_t)header->width * header->bits + 31) / 32 * 4;
    if (size / stride < (size_t)header->height)
        return FAIL_CUT_OFF(error, "BMP");
    int channels = header->masks[3] ? 4 : 3;
    TRY(page_allocate(page, channels, error));
    for (int64_t y = 0; y < header->height; y++)
        convert_row(header, data + y * stride, stored_row(header, page->image, y), channels);
    if (channels == 4)
        ignore_unused_alpha(page->image);
    return OCRPREP_OK;
}

/* Paints `count` pixels from `indexes`, which start again after `period`. What is past the image's edge is padding. */
static void paint_run(const bmp_header *header, ocrprep_image *image, int64_t x, int64_t y, const uint8_t *indexes,
                      int count, int period)
{
    for (int i = 0; i < count && x + i < header->width && y < header->height; i++)
        memcpy(stored_row(header, image, y) + 3 * (x + i),
               header->palette[packed_sample(indexes, i % period, header->bits)], 3);
}

static ocrprep_status read_runs(const bmp_header *header, const uint8_t *data, size_t size, stored_page *page,
                                ocrprep_error *error)
{
    TRY(page_allocate(page, 3, error));
    ocrprep_image *image = page->image;
    /* As in Windows, pixels that the runs skip have the palette's first colour. */
    for (size_t i = 0; i < image->stride * image->height; i += 3)
        memcpy(image->pixels + i, header->palette[0], 3);
    int64_t x = 0, y = 0;
    for (size_t at = 0; at + 2 <= size;) {
        int count = data[at], code = data[at + 1];
        const uint8_t *operands = data + at + 2;
        at += 2 + (count > 0 || code < MOVE ? 0 : code == MOVE ? 2 : (code * header->bits + 15) / 16 * 2);
        if (at > size)
            break;
        if (count > 0) {
            paint_run(header, image, x, y, operands - 1, count, 8 / header->bits);
            x += count;
        } else if (code == END_OF_ROW) {
            x = 0;
            y++;
        } else if (code == END_OF_IMAGE) {
            return OCRPREP_OK;
        } else if (code == MOVE) {
            x += operands[0];
            y += operands[1];
        } else {
            paint_run(header, image, x, y, operands, code, code);
            x += code;
        }
    }
    return FAIL_CUT_OFF(error, "BMP");
}

static ocrprep_status read_bmp(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    (void)index;
    bmp_header header = {0};
    TRY(read_header(document->bytes, document->size, &header, error));
    page->facts.dpi = header.dpi;
    TRY(page_admit(document, page, header.width, header.height, error));
    if (page->header_only)
        return OCRPREP_OK;
    bool runs = header.compression == RUNS_8 || header.compression == RUNS_4;
    return (runs ? read_runs : read_rows)(&header, document->bytes + header.pixels_at,
                                          document->size - header.pixels_at, page, error);
}

/* Two letters alone would match text, so the header's size must be a likely one too. */
static bool is_bmp(const uint8_t *head, size_t size)
{
    if (size < FILE_HEADER_SIZE + 4 || !BYTES_AT(head, size, 0, "BM"))
        return false;
    uint32_t info_size = little_endian(head + FILE_HEADER_SIZE, 4);
    return info_size >= CORE_HEADER_SIZE && info_size <= 124 && info_size % 4 == 0;
}

const image_format bmp_format = {"BMP", ".bmp .dib ", is_bmp, .read = read_bmp};
