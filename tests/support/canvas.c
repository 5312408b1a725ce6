#include "support/canvas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stb_truetype.h>
#include <utf8proc.h>

#include "core/file.h"
#include "core/memory.h"

#define FONT_DIR "/usr/share/fonts/truetype/"

typedef struct face {
    const char *name, *path;
    buffer file;
    stbtt_fontinfo info;
} face;

static face faces[] = {
    {"sans", FONT_DIR "dejavu/DejaVuSans.ttf"},   {"bold", FONT_DIR "dejavu/DejaVuSans-Bold.ttf"},
    {"serif", FONT_DIR "dejavu/DejaVuSerif.ttf"}, {"mono", FONT_DIR "dejavu/DejaVuSansMono.ttf"},
    {"cjk", FONT_DIR "wqy/wqy-microhei.ttc"},
};

/* A position and a direction on the baseline. */
typedef struct place {
    float x, y, cos, sin;
} place;

typedef struct glyph {
    uint8_t *coverage;
    int width, height;
    float left, top; /* of the bitmap, from the place that it is drawn at */
} glyph;

static const stbtt_fontinfo *load_font(const char *name)
{
    for (face *each = faces; each < faces + COUNT_OF(faces); each++) {
        if (name && strcmp(name, each->name) != 0)
            continue;
        if (each->file.data)
            return &each->info;
        if (file_read(each->path, SIZE_MAX, &each->file, NULL) != OCRPREP_OK)
            break;
        const uint8_t *bytes = (const uint8_t *)each->file.data;
        stbtt_InitFont(&each->info, bytes, stbtt_GetFontOffsetForIndex(bytes, 0));
        return &each->info;
    }
    fprintf(stderr, "cannot load the font '%s' from %s\n", name ? name : "sans", FONT_DIR);
    abort();
}

ocrprep_image *canvas_new(int width, int height, int channels)
{
    ocrprep_image *page;
    if (ocrprep_image_new(width, height, channels, &page, NULL) != OCRPREP_OK)
        abort();
    memset(page->pixels, 255, page->stride * height);
    return page;
}

static void blend(ocrprep_image *page, int x, int y, const uint8_t colour[3], float share)
{
    if (x < 0 || y < 0 || x >= page->width || y >= page->height)
        return;
    uint8_t *pixel = image_row(page, y) + (size_t)x * page->channels;
    for (int c = 0; c < MIN(page->channels, 3); c++)
        pixel[c] = (uint8_t)lrintf(pixel[c] + (colour[c] - pixel[c]) * share);
}

void canvas_box(ocrprep_image *page, int x, int y, int width, int height, const uint8_t colour[3])
{
    for (int row = y; row < y + height; row++)
        for (int column = x; column < x + width; column++)
            blend(page, column, row, colour, 1);
}

static place walk(pen style, float distance)
{
    float start = style.angle * (float)M_PI / 180;
    if (style.radius == 0)
        return (place){style.x + distance * cosf(start), style.y + distance * sinf(start), cosf(start), sinf(start)};
    float now = start + distance / style.radius;
    return (place){style.x + style.radius * (sinf(now) - sinf(start)),
                   style.y - style.radius * (cosf(now) - cosf(start)), cosf(now), sinf(now)};
}

static ocrprep_point offset(place from, float along, float down)
{
    return (ocrprep_point){from.x + along * from.cos - down * from.sin, from.y + along * from.sin + down * from.cos};
}

static float coverage_at(const glyph *shape, float x, float y)
{
    float sum = 0;
    for (int row = (int)floorf(y); row <= (int)floorf(y) + 1; row++)
        for (int column = (int)floorf(x); column <= (int)floorf(x) + 1; column++)
            if (row >= 0 && row < shape->height && column >= 0 && column < shape->width)
                sum += shape->coverage[row * shape->width + column] * (1 - fabsf(x - column)) * (1 - fabsf(y - row));
    return sum / 255;
}

static void draw_glyph(ocrprep_image *page, const glyph *shape, place at, const uint8_t colour[3])
{
    ocrprep_point middle = offset(at, shape->left + shape->width / 2.0f, shape->top + shape->height / 2.0f);
    int reach = (int)hypotf(shape->width, shape->height) / 2 + 2;
    for (int y = (int)middle.y - reach; y <= (int)middle.y + reach; y++) {
        for (int x = (int)middle.x - reach; x <= (int)middle.x + reach; x++) {
            float dx = x + 0.5f - at.x, dy = y + 0.5f - at.y;
            float along = dx * at.cos + dy * at.sin, down = dy * at.cos - dx * at.sin;
            blend(page, x, y, colour, coverage_at(shape, along - shape->left - 0.5f, down - shape->top - 0.5f));
        }
    }
}

static int next_character(const char **text)
{
    utf8proc_int32_t character;
    utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)*text, -1, &character);
    *text += MAX(size, 1);
    return character;
}

static float advance_of(const stbtt_fontinfo *font, pen style, int character)
{
    int advance, bearing;
    stbtt_GetCodepointHMetrics(font, character, &advance, &bearing);
    return advance * stbtt_ScaleForMappingEmToPixels(font, style.size) + style.spacing * style.size;
}

/* What each space must grow by to justify the line. */
static float space_stretch(const stbtt_fontinfo *font, pen style, const char *text)
{
    float length = 0;
    int spaces = 0;
    while (*text) {
        int character = next_character(&text);
        length += advance_of(font, style, character);
        spaces += character == ' ';
    }
    return style.width > 0 && spaces > 0 ? (style.width - length) / spaces : 0;
}

void canvas_text(ocrprep_image *page, pen style, const char *text, ocrprep_point ink[4])
{
    const stbtt_fontinfo *font = load_font(style.font);
    float scale = stbtt_ScaleForMappingEmToPixels(font, style.size);
    float stretch = space_stretch(font, style, text);
    float left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;

    for (float distance = 0; *text;) {
        int character = next_character(&text);
        float advance = advance_of(font, style, character) + (character == ' ' ? stretch : 0);
        /* Each glyph turns about its middle, which is put on a whole pixel so that level text stays sharp. */
        float middle = floorf(distance + advance / 2), whole = floorf(distance);
        glyph shape;
        int x_offset, y_offset;
        shape.coverage = stbtt_GetCodepointBitmapSubpixel(font, scale, scale, distance - whole, 0, character,
                                                          &shape.width, &shape.height, &x_offset, &y_offset);
        if (shape.coverage) {
            shape.left = whole + x_offset - middle;
            shape.top = y_offset;
            draw_glyph(page, &shape, walk(style, middle), style.colour);
            left = fminf(left, whole + x_offset);
            right = fmaxf(right, whole + x_offset + shape.width);
            top = fminf(top, y_offset);
            bottom = fmaxf(bottom, y_offset + shape.height);
        }
        stbtt_FreeBitmap(shape.coverage, NULL);
        distance += advance;
    }
    if (ink) {
        ink[0] = offset(walk(style, left), 0, top);
        ink[1] = offset(walk(style, right), 0, top);
        ink[2] = offset(walk(style, right), 0, bottom);
        ink[3] = offset(walk(style, left), 0, bottom);
    }
}
