#include "codecs/transparency.h"

#include <stdlib.h>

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

page_background choose_background(const ocrprep_image *image)
{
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

void flatten(ocrprep_image *image, page_background background)
{
    static const unsigned shades[] = {[BACKGROUND_WHITE] = 255, [BACKGROUND_GREY] = 128, [BACKGROUND_BLACK] = 0};
    unsigned shade = shades[background];
    int colours = image->channels - 1;
    const uint8_t *from = image->pixels, *end = from + image->stride * image->height;
    for (uint8_t *to = image->pixels; from < end; from += colours + 1, to += colours) {
        unsigned alpha = from[colours];
        for (int c = 0; c < colours; c++)
            to[c] = alpha == 255 ? from[c] : (from[c] * alpha + shade * (255 - alpha) + 127) / 255;
    }
    image->channels = colours;
    image->stride = (size_t)image->width * colours;
}
