/* Each component of a JPEG 2000 picture has a depth, a sign and a resolution of its own. */
#include "codecs/deep.h"
#include "codecs/jpeg2000.h"
#include "codecs/transparency.h"

#include <stdlib.h>

#define NAME JPEG_2000_NAME
enum { PREMULTIPLIED = 2 }; /* a component's `alpha` */
enum { MOST_CHANNELS = 5 };

/* The components that the page uses: its colours, and then any alpha. */
typedef struct channel_list {
    const opj_image_comp_t *items[MOST_CHANNELS];
    int count, colours;
    bool is_ycc; /* the colours are lightness and two differences, as in JPEG */
    int bits;    /* to which every channel is brought: those of the first, from 8 to 16 */
} channel_list;

static ocrprep_status choose_channels(const opj_image_t *decoded, const stored_page *page, channel_list *channels,
                                      ocrprep_error *error)
{
    const OPJ_COLOR_SPACE space = decoded->color_space;
    const opj_image_comp_t *alpha = NULL, *components = decoded->comps;
    /* OpenJPEG's way to pass on the parameters of CIELab. */
    if (decoded->icc_profile_buf && decoded->icc_profile_len == 0)
        return FAIL(error, OCRPREP_UNSUPPORTED, NAME " images in CIELab colours are not supported");
    int colours = space == OPJ_CLRSPC_CMYK ? 4 : space == OPJ_CLRSPC_GRAY || decoded->numcomps < 3 ? 1 : 3;
    bool is_bare = space == OPJ_CLRSPC_UNSPECIFIED; /* then no box says which component is the alpha */
    *channels = (channel_list){.colours = colours};
    for (const opj_image_comp_t *next = components; next < components + decoded->numcomps; next++) {
        if (!next->data || next->w < 1 || next->h < 1 || next->dx < 1 || next->dy < 1 || next->prec < 1 ||
            next->prec > 31)
            return FAIL_DAMAGED(error, NAME, "a component has no samples");
        if (!next->alpha && channels->count < colours)
            channels->items[channels->count++] = next;
        else if (!alpha && (next->alpha == 1 || next->alpha == PREMULTIPLIED || is_bare))
            alpha = next;
    }
    if (channels->count < colours || decoded->x1 - decoded->x0 != (uint32_t)page->facts.stored_width ||
        decoded->y1 - decoded->y0 != (uint32_t)page->facts.stored_height)
        return FAIL_DAMAGED(error, NAME, "its components are not those that its header gives");
    if (alpha)
        channels->items[channels->count++] = alpha;
    /* Only colour differences are ever stored at a lower resolution. */
    channels->is_ycc = colours == 3 && (space == OPJ_CLRSPC_SYCC || space == OPJ_CLRSPC_EYCC ||
                                        channels->items[1]->dx > channels->items[0]->dx);
    channels->bits = CLAMP((int)channels->items[0]->prec, 8, 16);
    return OCRPREP_OK;
}

/* Which of a component's `count` columns or rows covers this place on the picture's grid. */
static size_t covering(uint32_t place, uint32_t step, uint32_t first, uint32_t count)
{
    return (size_t)CLAMP((int64_t)(place / step) - first, 0, (int64_t)count - 1);
}

/* Writes row `y` of every channel, interleaved. */
static void gather_row(const opj_image_t *decoded, const channel_list *channels, uint32_t y, uint16_t *row)
{
    const int64_t most = (1 << channels->bits) - 1;
    for (int c = 0; c < channels->count; c++) {
        const opj_image_comp_t *part = channels->items[c];
        const int32_t *from = part->data + covering(decoded->y0 + y, part->dy, part->y0, part->h) * part->w;
        const int64_t own_most = ((int64_t)1 << part->prec) - 1, offset = part->sgnd ? own_most / 2 + 1 : 0;
        for (uint32_t x = 0; x < decoded->x1 - decoded->x0; x++) {
            size_t column =
                part->dx == 1 ? MIN(x, part->w - 1) : covering(decoded->x0 + x, part->dx, part->x0, part->w);
            int64_t value = CLAMP(from[column] + offset, 0, own_most);
            row[(size_t)x * channels->count + c] =
                (uint16_t)(own_most == most ? value : (value * most + own_most / 2) / own_most);
        }
    }
}

static void ycc_to_rgb(const channel_list *channels, uint16_t *row, int width)
{
    const float middle = (float)(1 << (channels->bits - 1)), most = 2 * middle - 1;
    for (uint16_t *pixel = row; pixel < row + (size_t)width * channels->count; pixel += channels->count) {
        float y = pixel[0], blue = (float)pixel[1] - middle, red = (float)pixel[2] - middle;
        const float rgb[3] = {y + 1.402F * red, y - 0.344136F * blue - 0.714136F * red, y + 1.772F * blue};
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint16_t)(CLAMP(rgb[c], 0, most) + 0.5F);
    }
}

/* In place, leaving one channel fewer. */
static void inks_to_rgb(const channel_list *channels, uint16_t *row, int width)
{
    const uint32_t most = (1U << channels->bits) - 1;
    const uint16_t *inks = row;
    for (int x = 0; x < width; x++, inks += channels->count) {
        const uint32_t black_passes = most - inks[3];
        for (int c = 0; c < 3; c++)
            *row++ = (uint16_t)(((most - inks[c]) * black_passes + most / 2) / most);
        if (channels->count > channels->colours)
            *row++ = inks[4];
    }
}

ocrprep_status jpeg2000_take_pixels(const opj_image_t *decoded, stored_page *page, ocrprep_error *error)
{
    channel_list channels;
    TRY(choose_channels(decoded, page, &channels, error));
    const int width = page->facts.stored_width, height = page->facts.stored_height;
    const int kept = channels.count - (channels.colours == 4);
    /* One spare row, since a row of CMYK is longer until it has been converted. */
    uint16_t *values = alloc_array((size_t)width * (height + 1), kept * sizeof *values);
    if (!values)
        return FAIL_MEMORY(error);
    for (int y = 0; y < height; y++) {
        uint16_t *row = values + (size_t)y * width * kept;
        gather_row(decoded, &channels, y, row);
        if (channels.is_ycc)
            ycc_to_rgb(&channels, row, width);
        else if (channels.colours == 4)
            inks_to_rgb(&channels, row, width);
    }
    ocrprep_status status = page_from_deep(page, values, kept, (1U << channels.bits) - 1, error);
    free(values);
    if (status == OCRPREP_OK && channels.items[channels.count - 1]->alpha == PREMULTIPLIED)
        image_unpremultiply(page->image);
    return status;
}
