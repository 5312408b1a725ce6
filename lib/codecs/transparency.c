#include "codecs/transparency.h"

#include <stdlib.h>
#include <string.h>

#include "codecs/format.h"

/* Content shows well against a shade that is this many levels from its own lightness. */
#define AMPLE_CONTRAST 96
/* A plainer shade is preferred as long as it hides no more than one further part in this many of the outlines. */
#define TOLERATED_PARTS 50

/* The plainest first. */
static const uint8_t shades[] = {255, 0, 128, 192, 64, 224, 160, 96, 32};

/* The background matters only where it meets the content, so outlines are counted and not areas: a little black
 * text beside a large white shape has the longer outline. Each is weighted by its step in alpha. */
typedef struct outlines {
    uint64_t by_lightness[256];
} outlines;

static inline void add_outline(outlines *sum, const uint8_t *a, const uint8_t *b, int channels)
{
    int step = a[channels - 1] - b[channels - 1];
    if (step == 0)
        return;
    const uint8_t *content = step > 0 ? a : b;
    int lightness = channels == 2 ? content[0] : (3 * content[0] + 6 * content[1] + content[2]) / 10;
    sum->by_lightness[lightness] += abs(step);
}

/* From 0 to 1. The lack of contrast is squared, since much that is a little faint is better than some that is lost. */
static double share_hidden(const outlines *sum, int shade)
{
    double all = 0, hidden = 0;
    for (int lightness = 0; lightness < 256; lightness++) {
        double lack = MAX(AMPLE_CONTRAST - abs(lightness - shade), 0) / (double)AMPLE_CONTRAST;
        all += (double)sum->by_lightness[lightness];
        hidden += (double)sum->by_lightness[lightness] * lack * lack;
    }
    return all > 0 ? hidden / all : 0;
}

static uint8_t plainest_good_shade(const outlines *sum)
{
    double least = 1;
    for (size_t i = 0; i < COUNT_OF(shades); i++)
        least = MIN(least, share_hidden(sum, shades[i]));
    size_t chosen = 0;
    while (chosen + 1 < COUNT_OF(shades) && share_hidden(sum, shades[chosen]) > least + 1.0 / TOLERATED_PARTS)
        chosen++;
    return shades[chosen];
}

static bool is_opaque(const ocrprep_image *image)
{
    size_t size = image->stride * image->height;
    for (size_t i = image->channels - 1; i < size; i += image->channels)
        if (image->pixels[i] != 255)
            return false;
    return true;
}

uint8_t background_shade(const ocrprep_image *image, page_background background)
{
    static const uint8_t fixed[] = {[BACKGROUND_WHITE] = 255, [BACKGROUND_GREY] = 128, [BACKGROUND_BLACK] = 0};
    if (background != BACKGROUND_AUTO)
        return fixed[background];
    if (is_opaque(image)) /* as most screenshots are */
        return fixed[BACKGROUND_WHITE];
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
    return plainest_good_shade(&sum);
}

void image_unpremultiply(ocrprep_image *image)
{
    const int channels = image->channels;
    uint8_t *end = image_row(image, image->height);
    for (uint8_t *pixel = image->pixels; channels % 2 == 0 && pixel < end; pixel += channels)
        for (int c = 0; c < channels - 1; c++)
            pixel[c] = unpremultiply(pixel[c], pixel[channels - 1]);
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

void flatten(ocrprep_image *image, uint8_t shade)
{
    size_t count = (size_t)image->width * image->height;
    /* A constant channel count lets the compiler turn the copies into single moves. */
    if (image->channels == 4)
        blend(image->pixels, count, 3, shade);
    else
        blend(image->pixels, count, 1, shade);
    image->channels--;
    image->stride = (size_t)image->width * image->channels;
}
