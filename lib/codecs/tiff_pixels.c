/* A TIFF page's pixels. We unpack grey, CMYK and 16-bit RGB; libtiff's RGBA interface does the rest. For grey, which
 * most scans are, that would take four times the memory. It also drops the low byte of 16-bit samples, and refuses them
 * in CMYK. */
#include "codecs/deep.h"
#include "codecs/tiff_file.h"

#include <stdlib.h>

/* They are all held at once, so this bounds a page's memory. Multispectral scans have up to 16. */
#define MOST_DEEP_SAMPLES 16

/* The pixels come in blocks: tiles, or strips as wide as the page. */
typedef struct tiff_layout {
    bool tiled;
    uint32_t block_width, block_height, block_count;
    tmsize_t block_size;
    int bits, samples, photometric;
    int planes;  /* 1, or as many as the samples if each has blocks of its own */
    int colours; /* 1 for grey, 3 for RGB, 4 for CMYK, else 0 */
    int alpha;   /* what the first extra sample is: an EXTRASAMPLE_ value */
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
    int samples = tiff_short(file, TIFFTAG_SAMPLESPERPIXEL, 1);
    return (tiff_layout){
        .tiled = tiled,
        .block_width = tiled ? tiff_long(file, TIFFTAG_TILEWIDTH) : (uint32_t)facts->stored_width,
        .block_height = tiff_long(file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
        .block_count = tiled ? libtiff.TIFFNumberOfTiles(tiff) : libtiff.TIFFNumberOfStrips(tiff),
        .block_size = tiled ? libtiff.TIFFTileSize(tiff) : libtiff.TIFFStripSize(tiff),
        .bits = tiff_short(file, TIFFTAG_BITSPERSAMPLE, 1),
        .samples = samples,
        .photometric = photometric,
        .planes = tiff_short(file, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE ? samples : 1,
        .colours = grey                             ? 1
                   : cmyk                           ? 4
                   : photometric == PHOTOMETRIC_RGB ? 3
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
        uint8_t values[4] = {0}, alpha = channels % 2 ? 255 : level_at(layout, levels, from, i + layout->colours);
        for (int c = 0; c < layout->colours; c++) {
            values[c] = level_at(layout, levels, from, i + c);
            if (layout->alpha == EXTRASAMPLE_ASSOCALPHA)
                values[c] = unpremultiply(values[c], alpha);
        }
        to[channels - 1] = alpha;
        if (layout->colours == 1)
            to[0] = values[0] ^ invert;
        else
            for (int c = 0; c < 3; c++)
                to[c] = layout->colours == 3 ? values[c] : light_through(255 - values[c], 255 - values[3]);
    }
}

/* Where the blocks' rows go: through `levels` into the page's image or, at 16 bits, as they are into `deep`. */
typedef struct tiff_target {
    stored_page *page;
    uint8_t levels[1 << 16];
    uint16_t *deep;
} tiff_target;

static void take_row(const tiff_layout *layout, const uint8_t *row, int plane, size_t first_pixel, int width,
                     tiff_target *target)
{
    const ocrprep_image *image = target->page->image;
    if (!target->deep) {
        unpack_row(layout, target->levels, row, image->pixels + first_pixel * image->channels, width, image->channels);
        return;
    }
    uint16_t *to = target->deep + first_pixel * layout->samples + plane;
    for (size_t i = 0; i < (size_t)width * layout->samples / layout->planes; i++)
        to[i * layout->planes] = ((const uint16_t *)row)[i];
}

static bool read_blocks(tiff_file *file, const tiff_layout *layout, uint8_t *block, tiff_target *target)
{
    const int width = target->page->image->width, height = target->page->image->height;
    size_t stride = ((size_t)layout->block_width * layout->samples / layout->planes * layout->bits + 7) / 8;
    uint32_t index = 0;
    for (int plane = 0; plane < layout->planes; plane++) {
        for (int64_t top = 0; top < height; top += layout->block_height) {
            int rows = (int)MIN(layout->block_height, height - top);
            for (int64_t left = 0; left < width; left += layout->block_width) {
                tmsize_t got = (layout->tiled ? libtiff.TIFFReadEncodedTile : libtiff.TIFFReadEncodedStrip)(
                    file->tiff, index++, block, layout->block_size);
                if (got < (tmsize_t)(rows * stride))
                    return false;
                for (int y = 0; y < rows; y++)
                    take_row(layout, block + y * stride, plane, (top + y) * width + left,
                             (int)MIN(layout->block_width, width - left), target);
            }
        }
    }
    return true;
}

static void unpack_deep(const tiff_layout *layout, tiff_target *target)
{
    const ocrprep_image *image = target->page->image;
    deep_samples samples = {target->deep, layout->samples, layout->colours, image->channels % 2 == 0, UINT16_MAX};
    fill_levels(target->levels, UINT16_MAX, deep_full_scale(&samples, target->page));
    for (int y = 0; y < image->height; y++)
        unpack_row(layout, target->levels, (const uint8_t *)(target->deep + (size_t)y * image->width * layout->samples),
                   image_row(image, y), image->width, image->channels);
}

static ocrprep_status read_unpacked(tiff_file *file, const tiff_layout *layout, stored_page *page, ocrprep_error *error)
{
    bool has_alpha = layout->samples > layout->colours && layout->alpha != EXTRASAMPLE_UNSPECIFIED;
    TRY(page_allocate(page, (layout->colours == 1 ? 1 : 3) + has_alpha, error));
    tiff_target target = {page};
    const uint32_t most = (1U << layout->bits) - 1;
    if (layout->bits == 16)
        target.deep = alloc_array((size_t)page->image->width * page->image->height, layout->samples * sizeof(uint16_t));
    else
        fill_levels(target.levels, most, most);
    /* Zeroed, since a decoder that meets damage can leave rows unwritten. */
    uint8_t *block = alloc_zeroed(layout->block_size, 1);
    ocrprep_status status = block && (target.deep || layout->bits < 16) ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK && !read_blocks(file, layout, block, &target))
        status = tiff_file_failure(file, error);
    if (status == OCRPREP_OK && target.deep)
        unpack_deep(layout, &target);
    free(block);
    free(target.deep);
    return status;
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
    bool is_deep = layout.bits == 16 && layout.samples <= MOST_DEEP_SAMPLES;
    if (layout.bits == 16 && !is_deep)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the TIFF has %d samples of 16 bits in a pixel; the limit is %d",
                    layout.samples, MOST_DEEP_SAMPLES);
    bool ours = layout.colours > 0 && layout.samples >= layout.colours &&
                (is_deep || (layout.planes == 1 && layout.colours != 3));
    return (ours ? read_unpacked : read_through_rgba)(file, &layout, page, error);
}
