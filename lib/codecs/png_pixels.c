/* PNG in: inflating the rows, and making pixels of them. */
#include "codecs/deep.h"
#include "codecs/display.h"
#include "codecs/png.h"
#include "codecs/png_filter.h"
#include "codecs/transparency.h"

#include <libdeflate.h>
#include <stdlib.h>

#define MOST_SAMPLES ((size_t)1 << 30)
/* Some writers leave bytes after the last row. A stream of more than this many times the picture's size is refused. */
#define MOST_EXCESS 3

/* A picture is one pass over all its pixels or, interlaced, seven over ever finer grids of them. */
typedef struct png_pass {
    int left, top, x_step, y_step;
} png_pass;

static const png_pass whole[] = {{0, 0, 1, 1}, {0}};
static const png_pass adam7[] = {
    {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {0},
};

typedef struct png_decoder {
    const png_layout *layout;
    const png_pass *passes;
    int width, height;
    int channels;            /* of the result */
    size_t pixel_size;       /* its bytes; 16-bit samples keep both of theirs until the whole page has been seen */
    bool uses_table;         /* each pixel is one sample of up to 8 bits, which stands for another value */
    uint8_t table[256][32];  /* then, the pixels that each byte of a row stands for */
    uint8_t *rows, *pixels;  /* inflated, each after its filter's number; and the result, which may be the same block */
    uint8_t *zeros, *spread; /* a row each: the one above a pass's first, and a pass's pixels before they are placed */
} png_decoder;

static int pass_width(const png_decoder *self, const png_pass *pass)
{
    return (self->width - pass->left + pass->x_step - 1) / pass->x_step;
}

static int pass_height(const png_decoder *self, const png_pass *pass)
{
    return pass_width(self, pass) > 0 ? (self->height - pass->top + pass->y_step - 1) / pass->y_step : 0;
}

static size_t row_size(const png_layout *layout, int width)
{
    return ((size_t)width * layout->samples * layout->depth + 7) / 8;
}

static ocrprep_status inflate_rows(png_decoder *self, const uint8_t *compressed, size_t size, ocrprep_error *error)
{
    size_t needed = 0, used = 0;
    for (const png_pass *pass = self->passes; pass->x_step; pass++)
        needed += (1 + row_size(self->layout, pass_width(self, pass))) * pass_height(self, pass);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    const size_t rooms[] = {needed, MOST_EXCESS * needed};
    for (size_t i = 0; inflater && i < COUNT_OF(rooms) && result == LIBDEFLATE_INSUFFICIENT_SPACE; i++) {
        free(self->rows);
        self->rows = alloc_array(rooms[i], 1);
        if (!self->rows)
            break;
        result = (self->layout->from_apple ? libdeflate_deflate_decompress : libdeflate_zlib_decompress)(
            inflater, compressed, size, self->rows, rooms[i], &used);
    }
    libdeflate_free_decompressor(inflater);
    if (!self->rows)
        return FAIL_MEMORY(error);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE)
        return FAIL_DAMAGED(error, "PNG", "it holds more pixels than its size allows");
    if (result != LIBDEFLATE_SUCCESS)
        return FAIL_DAMAGED(error, "PNG", "its pixels cannot be decompressed");
    return used < needed ? FAIL_DAMAGED(error, "PNG", "it holds fewer pixels than its size needs") : OCRPREP_OK;
}

static bool has_grey_palette(const png_layout *layout)
{
    for (size_t i = 0; i < COUNT_OF(layout->palette); i++)
        if (layout->palette[i][0] != layout->palette[i][1] || layout->palette[i][0] != layout->palette[i][2])
            return false;
    return true;
}

static void fill_table(png_decoder *self)
{
    const png_layout *layout = self->layout;
    const int colours = self->channels - layout->has_transparency;
    for (int byte = 0; byte < 256; byte++) {
        uint8_t *pixel = self->table[byte];
        for (int i = 0; i < 8 / layout->depth; i++, pixel += self->channels) {
            uint32_t value = packed_sample(&(uint8_t){byte}, i, layout->depth);
            const uint8_t grey[4] = {
                scale_sample(value, (1U << layout->depth) - 1), [3] = value == layout->key[0] ? 0 : 255};
            const uint8_t *colour = layout->colour_type == PNG_INDEXED ? layout->palette[value] : grey;
            memcpy(pixel, colour, colours);
            if (layout->has_transparency)
                pixel[colours] = colour[3];
        }
    }
}

/* Copies `chunk` bytes for each byte of the row while that stays inside it: a constant size makes each copy one move.
 */
__attribute__((always_inline)) static inline void look_up(const png_decoder *self, const uint8_t *from, uint8_t *to,
                                                          int width, size_t chunk)
{
    const size_t advance = 8 / self->layout->depth * self->pixel_size, size = width * self->pixel_size;
    size_t at = 0;
    for (; at + chunk <= size; at += advance)
        memcpy(to + at, self->table[*from++], chunk);
    for (; at < size; at += advance)
        memcpy(to + at, self->table[*from++], MIN(advance, size - at));
}

/* For samples of 8 or 16 bits, of which one grey or colour is transparent. */
static void add_alpha(const png_layout *layout, const uint8_t *from, uint8_t *to, int width)
{
    const int size = layout->depth / 8;
    for (int x = 0; x < width; x++) {
        bool is_key = true;
        for (int c = 0; c < layout->samples; c++, from += size, to += size) {
            uint16_t value = (uint16_t)big_endian(from, size);
            is_key &= value == layout->key[c];
            memcpy(to, size == 2 ? (const void *)&value : from, size);
        }
        memset(to, is_key ? 0 : 255, size);
        to += size;
    }
}

static bool stores_result(const png_decoder *self)
{
    return self->layout->depth == 8 && !self->uses_table && !self->layout->has_transparency;
}

static void unpack_row(const png_decoder *self, const uint8_t *from, uint8_t *to, int width)
{
    const size_t size = width * self->pixel_size;
    if (stores_result(self))
        memmove(to, from, size);
    else if (self->uses_table && 8 / self->layout->depth * self->pixel_size <= 8)
        look_up(self, from, to, width, 8);
    else if (self->uses_table)
        look_up(self, from, to, width, sizeof self->table[0]);
    else if (self->layout->has_transparency)
        add_alpha(self->layout, from, to, width);
    else
        for (size_t i = 0; i < size / 2; i++)
            ((uint16_t *)to)[i] = (uint16_t)(from[2 * i] << 8 | from[2 * i + 1]);
}

/* `*next` is the pass's first row, and moves past its last. */
static ocrprep_status read_pass(png_decoder *self, const png_pass *pass, uint8_t **next, ocrprep_error *error)
{
    const int width = pass_width(self, pass), step = (int)row_size(self->layout, 1);
    const size_t size = row_size(self->layout, width), pixel_size = self->pixel_size;
    const uint8_t *above = self->zeros;
    for (int y = 0; y < pass_height(self, pass); y++, *next += 1 + size) {
        uint8_t *row = *next + 1;
        if (!png_unfilter(**next, row, above, size, step))
            return FAIL_DAMAGED(error, "PNG", "a row has a filter that does not exist");
        uint8_t *to = self->pixels + ((size_t)(pass->top + y * pass->y_step) * self->width + pass->left) * pixel_size;
        unpack_row(self, row, pass->x_step == 1 ? to : self->spread, width);
        for (size_t x = 0; pass->x_step > 1 && x < (size_t)width; x++)
            for (size_t i = 0; i < pixel_size; i++)
                to[x * pass->x_step * pixel_size + i] = self->spread[x * pixel_size + i];
        above = self->pixels == self->rows ? to : row;
    }
    return OCRPREP_OK;
}

static ocrprep_status read_passes(png_decoder *self, ocrprep_error *error)
{
    const size_t stride = self->width * self->pixel_size;
    /* Most files' rows need only close up over their filters' numbers. */
    self->pixels = stores_result(self) && !self->layout->interlaced ? self->rows : alloc_array(self->height, stride);
    self->zeros = alloc_zeroed(1, stride);
    self->spread = alloc_array(1, stride);
    if (!self->pixels || !self->zeros || !self->spread)
        return FAIL_MEMORY(error);
    if (self->uses_table)
        fill_table(self);
    uint8_t *next = self->rows;
    for (const png_pass *pass = self->passes; pass->x_step; pass++)
        TRY(read_pass(self, pass, &next, error));
    return OCRPREP_OK;
}

/* In place. A sample that uses all its 16 bits keeps its high byte, as in libpng and Pillow. */
static void narrow_samples(const png_decoder *self, stored_page *page)
{
    const uint16_t *values = (const uint16_t *)self->pixels;
    bool has_alpha = self->channels % 2 == 0;
    deep_samples samples = {values, self->channels, self->channels - has_alpha, has_alpha, UINT16_MAX};
    const uint32_t full = deep_full_scale(&samples, page);
    for (size_t i = 0; i < (size_t)self->width * self->height * self->channels; i++)
        self->pixels[i] = full == UINT16_MAX ? values[i] >> 8 : scale_sample(values[i], full);
}

ocrprep_status png_read_pixels(const png_layout *layout, const uint8_t *compressed, size_t size, stored_page *page,
                               ocrprep_error *error)
{
    const bool indexed = layout->colour_type == PNG_INDEXED;
    png_decoder self = {layout, layout->interlaced ? adam7 : whole, page->facts.stored_width,
                        page->facts.stored_height};
    self.channels = (indexed && !has_grey_palette(layout) ? 3 : layout->samples) + layout->has_transparency;
    self.pixel_size = (size_t)self.channels * (layout->depth == 16 ? 2 : 1);
    self.uses_table = indexed || (layout->samples == 1 && layout->depth < 8);
    if ((size_t)self.width * self.height * self.channels > MOST_SAMPLES)
        return FAIL(error, OCRPREP_UNSUPPORTED, "PNG images of over 1 GiB of pixels are not supported");

    ocrprep_status status = inflate_rows(&self, compressed, size, error);
    if (status == OCRPREP_OK)
        status = read_passes(&self, error);
    if (self.rows != self.pixels)
        free(self.rows);
    free(self.zeros);
    free(self.spread);
    if (status != OCRPREP_OK) {
        free(self.pixels);
        return status;
    }
    if (layout->depth == 16)
        narrow_samples(&self, page);
    TRY(image_adopt(self.pixels, self.width, self.height, self.channels, &page->image, error));
    if (layout->from_apple && !indexed) {
        image_swap_red_blue(page->image);
        image_unpremultiply(page->image);
    }
    return OCRPREP_OK;
}
