/* A TIFF page's pixels. We unpack grey and CMYK; libtiff's RGBA interface does the rest. For grey, which most scans
 * are, that would take four times the memory and lose 16-bit alpha, and it refuses 16-bit CMYK. */
#include "codecs/tiff_file.h"

#include <stdlib.h>

/* The pixels come in blocks: tiles, or strips as wide as the page. */
typedef struct tiff_layout {
    bool tiled;
    uint32_t block_width, block_height, block_count;
    tmsize_t block_size;
    int bits, samples, photometric;
    int inks;  /* 1 for grey, 4 for CMYK, else 0 */
    int alpha; /* what the first extra sample is: an EXTRASAMPLE_ value */
} tiff_layout;

static tiff_layout read_layout(const tiff_file *file, const page_facts *facts)
{
    TIFF *tiff = file->tiff;
    bool tiled = libtiff.TIFFIsTiled(tiff);
    uint16_t extra_count = 0, *extras = NULL;
    libtiff.TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    int photometric = tiff_short(file, TIFFTAG_PHOTOMETRIC, UINT16_MAX);
    bool grey = photometric == PHOTOMETRIC_MINISWHITE || photometric == PHOTOMETRIC_MINISBLACK;
    bool cmyk = photometric == PHOTOMETRIC_SEPARATED && tiff_short(file, TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK;
    return (tiff_layout){
        .tiled = tiled,
        .block_width = tiled ? tiff_long(file, TIFFTAG_TILEWIDTH) : (uint32_t)facts->stored_width,
        .block_height = tiff_long(file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
        .block_count = tiled ? libtiff.TIFFNumberOfTiles(tiff) : libtiff.TIFFNumberOfStrips(tiff),
        .block_size = tiled ? libtiff.TIFFTileSize(tiff) : libtiff.TIFFStripSize(tiff),
        .bits = tiff_short(file, TIFFTAG_BITSPERSAMPLE, 1),
        .samples = tiff_short(file, TIFFTAG_SAMPLESPERPIXEL, 1),
        .photometric = photometric,
        .inks = grey   ? 1
                : cmyk ? 4
                       : 0,
        .alpha = extra_count > 0 ? extras[0] : EXTRASAMPLE_UNSPECIFIED,
    };
}

static ocrprep_status check_layout(const tiff_file *file, const tiff_layout *layout, const page_facts *facts,
                                   ocrprep_error *error)
{
    int compression = tiff_short(file, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!libtiff.TIFFIsCODECConfigured(compression))
        return FAIL(error, OCRPREP_UNSUPPORTED, "TIFF compression %d is not supported", compression);
    int sample_format = tiff_short(file, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (layout->bits > 16 || (sample_format != SAMPLEFORMAT_UINT && sample_format != SAMPLEFORMAT_VOID))
        return FAIL(error, OCRPREP_UNSUPPORTED, "TIFF samples that are real, signed or over 16 bits are not supported");
    /* Otherwise a tiny page could ask for any amount of memory. A tile of 2048 x 2048 passes for any page. */
    double most = 16.0 * facts->stored_width * facts->stored_height + (32 << 20);
    if (layout->block_size < 1 || (double)layout->block_size > most)
        return FAIL_DAMAGED(error, "TIFF", "its tiles or strips are far larger than the page");
    for (uint32_t i = 0; i < layout->block_count; i++) {
        uint64_t start = libtiff.TIFFGetStrileOffset(file->tiff, i), size = file->document->size;
        if (start > size || libtiff.TIFFGetStrileByteCount(file->tiff, i) > size - start)
            return FAIL_CUT_OFF(error, "TIFF");
    }
    return OCRPREP_OK;
}

static uint8_t unpremultiply(uint32_t colour, uint32_t alpha)
{
    return alpha == 255 ? colour : scale_sample(colour, alpha);
}

/* `levels` gives the 8-bit value of each stored one. libtiff has put 16-bit samples in this machine's byte order. */
static inline uint8_t level_at(const tiff_layout *layout, const uint8_t *levels, const uint8_t *row, size_t index)
{
    if (layout->bits == 8)
        return row[index];
    return levels[layout->bits == 16 ? ((const uint16_t *)row)[index] : packed_sample(row, index, layout->bits)];
}

static void unpack_row(const tiff_layout *layout, const uint8_t *levels, const uint8_t *from, uint8_t *to, int width,
                       int channels)
{
    uint8_t invert = layout->photometric == PHOTOMETRIC_MINISWHITE ? 255 : 0;
    if (layout->bits == 1 && layout->samples == 1) {
        for (int x = 0; x < width; x++)
            to[x] = (from[x >> 3] << (x & 7) & 0x80 ? 255 : 0) ^ invert;
        return;
    }
    for (size_t i = 0; i < (size_t)width * layout->samples; i += layout->samples, to += channels) {
        uint8_t values[4] = {0}, alpha = channels % 2 ? 255 : level_at(layout, levels, from, i + layout->inks);
        for (int c = 0; c < layout->inks; c++) {
            values[c] = level_at(layout, levels, from, i + c);
            if (layout->alpha == EXTRASAMPLE_ASSOCALPHA)
                values[c] = unpremultiply(values[c], alpha);
        }
        to[channels - 1] = alpha;
        if (layout->inks == 1)
            to[0] = values[0] ^ invert;
        else
            for (int c = 0; c < 3; c++)
                to[c] = light_through(255 - values[c], 255 - values[3]);
    }
}

static bool unpack_blocks(tiff_file *file, const tiff_layout *layout, const uint8_t *levels, uint8_t *block,
                          ocrprep_image *image)
{
    size_t stride = ((size_t)layout->block_width * layout->samples * layout->bits + 7) / 8;
    uint32_t index = 0;
    for (int64_t top = 0; top < image->height; top += layout->block_height) {
        int rows = (int)MIN(layout->block_height, image->height - top);
        for (int64_t left = 0; left < image->width; left += layout->block_width) {
            tmsize_t got = (layout->tiled ? libtiff.TIFFReadEncodedTile : libtiff.TIFFReadEncodedStrip)(
                file->tiff, index++, block, layout->block_size);
            if (got < (tmsize_t)(rows * stride))
                return false;
            for (int y = 0; y < rows; y++)
                unpack_row(layout, levels, block + y * stride, image_row(image, (int)top + y) + left * image->channels,
                           (int)MIN(layout->block_width, image->width - left), image->channels);
        }
    }
    return true;
}

static ocrprep_status read_unpacked(tiff_file *file, const tiff_layout *layout, stored_page *page, ocrprep_error *error)
{
    bool has_alpha = layout->samples > layout->inks && layout->alpha != EXTRASAMPLE_UNSPECIFIED;
    TRY(page_allocate(page, (layout->inks == 1 ? 1 : 3) + has_alpha, error));
    uint8_t levels[1 << 16];
    uint32_t most = (1U << layout->bits) - 1;
    for (uint32_t value = 0; value <= most; value++)
        levels[value] = scale_sample(value, most);
    /* Zeroed, since a decoder that meets damage can leave rows unwritten. */
    uint8_t *block = alloc_zeroed(layout->block_size, 1);
    if (!block)
        return FAIL_MEMORY(error);
    bool whole = unpack_blocks(file, layout, levels, block, page->image);
    free(block);
    return whole ? OCRPREP_OK : tiff_file_failure(file, error);
}

static ocrprep_status read_through_rgba(tiff_file *file, const tiff_layout *layout, stored_page *page,
                                        ocrprep_error *error)
{
    char reason[1024];
    if (!libtiff.TIFFRGBAImageOK(file->tiff, reason))
        return FAIL(error, OCRPREP_UNSUPPORTED, "this kind of TIFF is not supported: libtiff says \"%s\"", reason);
    int width = page->facts.stored_width, height = page->facts.stored_height;
    size_t count = (size_t)width * height;
    uint32_t *packed = alloc_zeroed(count, sizeof *packed);
    if (!packed)
        return FAIL_MEMORY(error);
    /* Asking for the file's own orientation gives the stored order. Without the last argument, damage would pass. */
    if (!libtiff.TIFFReadRGBAImageOriented(file->tiff, width, height, packed, page->facts.orientation, 1)) {
        free(packed);
        return tiff_file_failure(file, error);
    }
    int channels = layout->alpha == EXTRASAMPLE_UNSPECIFIED ? 3 : 4;
    uint8_t *to = (uint8_t *)packed;
    for (size_t i = 0; i < count; i++, to += channels) {
        uint32_t pixel = packed[i], alpha = channels == 4 ? TIFFGetA(pixel) : 255;
        to[0] = unpremultiply(TIFFGetR(pixel), alpha);
        to[1] = unpremultiply(TIFFGetG(pixel), alpha);
        to[2] = unpremultiply(TIFFGetB(pixel), alpha);
        if (channels == 4)
            to[3] = alpha;
    }
    return image_adopt((uint8_t *)packed, width, height, channels, &page->image, error);
}

ocrprep_status tiff_read_pixels(tiff_file *file, stored_page *page, ocrprep_error *error)
{
    tiff_layout layout = read_layout(file, &page->facts);
    TRY(check_layout(file, &layout, &page->facts, error));
    page->is_deep = layout.bits == 16 && layout.photometric != PHOTOMETRIC_PALETTE;
    page->counts_ink = layout.photometric == PHOTOMETRIC_MINISWHITE;
    bool interleaved = layout.samples == 1 || tiff_short(file, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_CONTIG;
    bool ours = layout.inks > 0 && layout.samples >= layout.inks && interleaved;
    return (ours ? read_unpacked : read_through_rgba)(file, &layout, page, error);
}
