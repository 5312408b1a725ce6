#include "codecs/transparency.h"

#include <stdlib.h>
#include <string.h>

/* Content lighter than the one shows poorly on white, and content darker than the other on black. */
#define LIGHT 200
#define DARK 64
/* A shade is ruled out once it would hide one part in this many of the outlines. */
#define TOLERATED_PARTS 20

/* The background matters only where it meets the content, so outlines are counted and not areas: a little black
 * text beside a large white shape has the longer outline. Each is weighted by its step in alpha. */
typedef struct outlines {
    uint64_t all, light, dark;
} outlines;

static inline void add_outline(outlines *sum, const uint8_t *a, const uint8_t *b, int channels)
{
    int step = a[channels - 1] - b[channels - 1];
    if (step == 0)
        return;
    const uint8_t *content = step > 0 ? a : b;
    int lightness = channels == 2 ? content[0] : (3 * content[0] + 6 * content[1] + content[2]) / 10;
    sum->all += abs(step);
    sum->light += lightness > LIGHT ? abs(step) : 0;
    sum->dark += lightness < DARK ? abs(step) : 0;
}

static bool is_opaque(const ocrprep_image *image)
{
    size_t size = image->stride * image->height;
    for (size_t i = image->channels - 1; i < size; i += image->channels)
        if (image->pixels[i] != 255)
            return false;
    return true;
}

page_background choose_background(const ocrprep_image *image)
{
    if (is_opaque(image)) /* as most screenshots are */
        return BACKGROUND_WHITE;
    outlines sum = {0};
    int channels = image->channels;
    for (int y = 0; y < image->height; y++) {
        const uint8_t *pixel = image_row(image, y);
        for (int x = 0; x < image->width; x++, pixel += channels) {
            if (x > 0)
                add_outline(&sum, pixel, pixel - channels, channels);
            if (y > 0)
                add_outline(&sum, pixel, pixel - image->stride, channels);
        }
    }
    if (sum.light * TOLERATED_PARTS <= sum.all)
        return BACKGROUND_WHITE;
    return sum.dark * TOLERATED_PARTS <= sum.all ? BACKGROUND_BLACK : BACKGROUND_GREY;
}

static inline void blend(uint8_t *pixels, size_t count, int colours, unsigned shade)
{
    const uint8_t *from = pixels;
    for (uint8_t *to = pixels; count-- > 0; from += colours + 1, to += colours) {
        uint8_t pixel[4];
        memcpy(pixel, from, colours + 1);
        unsigned alpha = pixel[colours];
        if (alpha == 255)
            memcpy(to, pixel, colours);
        else
            for (int c = 0; c < colours; c++)
                to[c] = (pixel[c] * alpha + shade * (255 - alpha) + 127) / 255;
    }
}

void flatten(ocrprep_image *image, page_background background)
{
    static const unsigned shades[] = {[BACKGROUND_WHITE] = 255, [BACKGROUND_GREY] = 128, [BACKGROUND_BLACK] = 0};
    size_t count = (size_t)image->width * image->height;
    /* A constant channel count lets the compiler turn the copies into single moves. */
    if (image->channels == 4)
        blend(image->pixels, count, 3, shades[background]);
    else
        blend(image->pixels, count, 1, shades[background]);
    image->channels--;
    image->stride = (size_t)image->width * image->channels;
}
