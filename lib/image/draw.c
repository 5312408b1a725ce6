#include "ocrprep/draw.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/page.h"
#include "image/color.h"

enum { DIGIT_WIDTH = 5, DIGIT_HEIGHT = 7 };

/* A byte a row, top first; bit 4 is the leftmost dot. */
static const uint8_t digits[10][DIGIT_HEIGHT] = {
    {14, 17, 17, 17, 17, 17, 14}, {4, 12, 4, 4, 4, 4, 14},    {14, 17, 1, 2, 4, 8, 31},   {30, 1, 1, 14, 1, 1, 30},
    {2, 6, 10, 18, 31, 2, 2},     {31, 16, 30, 1, 1, 17, 14}, {6, 8, 16, 30, 17, 17, 14}, {31, 1, 2, 4, 8, 8, 8},
    {14, 17, 17, 14, 17, 17, 14}, {14, 17, 17, 15, 1, 2, 12},
};

static const uint8_t kept_colour[3] = {0, 150, 70}, skipped_colour[3] = {230, 30, 30}, white[3] = {255, 255, 255};

/* Whole pixels; `right` and `bottom` are just outside. */
typedef struct box {
    int left, top, right, bottom;
} box;

static box clipped(box area, int width, int height)
{
    return (box){MAX(area.left, 0), MAX(area.top, 0), MIN(area.right, width), MIN(area.bottom, height)};
}

static void fill_box(ocrprep_image *picture, box area, const uint8_t colour[3])
{
    area = clipped(area, picture->width, picture->height);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            memcpy(image_row(picture, y) + (size_t)x * 3, colour, 3);
}

/* Narrows [*from, *to] to where start + t * change lies between 0 and `limit`. */
static void clip_range(double start, double change, double limit, double *from, double *to)
{
    if (change == 0) {
        *to = start >= 0 && start <= limit ? *to : -1;
        return;
    }
    const double at_zero = -start / change, at_limit = (limit - start) / change;
    *from = MAX(*from, MIN(at_zero, at_limit));
    *to = MIN(*to, MAX(at_zero, at_limit));
}

/* The pixel that holds a coordinate, or the nearest in the picture. */
static int pixel_at(double coordinate, int length)
{
    return coordinate > 0 ? (int)MIN(coordinate, length - 1) : 0;
}

static void draw_line(ocrprep_image *picture, ocrprep_point a, ocrprep_point b, int thickness, const uint8_t colour[3])
{
    const double dx = (double)b.x - a.x, dy = (double)b.y - a.y;
    double from = 0, to = 1;
    clip_range(a.x, dx, picture->width, &from, &to);
    clip_range(a.y, dy, picture->height, &from, &to);
    if (!isfinite(dx + dy) || from > to)
        return;
    const int steps = 1 + (int)((to - from) * MAX(fabs(dx), fabs(dy)));
    for (int i = 0; i <= steps; i++) {
        const double t = from + (to - from) * i / steps;
        const int left = pixel_at(a.x + t * dx, picture->width) - thickness / 2;
        const int top = pixel_at(a.y + t * dy, picture->height) - thickness / 2;
        fill_box(picture, (box){left, top, left + thickness, top + thickness}, colour);
    }
}

static const uint8_t *colour_of(const ocrprep_region *region)
{
    return region->skipped ? skipped_colour : kept_colour;
}

/* A size in pixels that suits the page when it is seen whole, but is at most this share of the region's thickness. */
static int mark_size(const ocrprep_image *picture, const ocrprep_region *region, double of_page, double of_region)
{
    const ocrprep_point *p = region->points;
    const double thickness = fmin(hypotf(p[3].x - p[0].x, p[3].y - p[0].y), hypotf(p[1].x - p[0].x, p[1].y - p[0].y));
    return (int)fmax(1, fmin(ceil(MAX(picture->width, picture->height) * of_page), round(thickness * of_region)));
}

static void draw_outline(ocrprep_image *picture, const ocrprep_region *region)
{
    const ocrprep_point *points = region->outline.count ? region->outline.items : region->points;
    const size_t count = region->outline.count ? region->outline.count : 4;
    const int thickness = mark_size(picture, region, 1.0 / 800, 1.0 / 14);
    for (size_t i = 0; i < count; i++)
        draw_line(picture, points[i], points[(i + 1) % count], thickness, colour_of(region));
}

/* How much a label here would hide: the page's detail, and marks already drawn. */
static long hidden_by(box area, ocrprep_view page, const ocrprep_image *picture)
{
    enum { MARK_COST = 30 };
    area = clipped(area, page.width, page.height);
    long total = 0;
    for (int y = area.top; y < area.bottom; y++) {
        const uint8_t *row = view_row(page, y), *drawn = image_row(picture, y);
        for (size_t x = area.left + 1; (int)x < area.right; x++) {
            total += abs(row[x * page.channels] - row[(x - 1) * page.channels]);
            total += drawn[x * 3] != row[x * page.channels] ? MARK_COST : 0;
        }
    }
    return total;
}

static box box_on_page(ocrprep_view page, int left, int top, int width, int height)
{
    left = MAX(0, MIN(left, page.width - width));
    top = MAX(0, MIN(top, page.height - height));
    return (box){left, top, left + width, top + height};
}

/* Of the four places that touch the corner, the one that hides least. */
static box place_label(ocrprep_view page, const ocrprep_image *picture, ocrprep_point corner, int width, int height)
{
    const int x = pixel_at(corner.x, page.width), y = pixel_at(corner.y, page.height);
    const box places[] = {
        box_on_page(page, x - width, y, width, height),
        box_on_page(page, x, y - height, width, height),
        box_on_page(page, x - width, y - height, width, height),
        box_on_page(page, x, y, width, height),
    };
    /* A later place must be clearly better, or paper grain would scatter the labels. */
    const long margin = 5L * width * height;
    box best = places[0];
    for (size_t i = 1; i < COUNT_OF(places); i++)
        if (hidden_by(places[i], page, picture) + margin < hidden_by(best, page, picture))
            best = places[i];
    return best;
}

static void draw_digit(ocrprep_image *picture, int digit, int left, int top, int dot)
{
    for (int row = 0; row < DIGIT_HEIGHT; row++) {
        for (int column = 0; column < DIGIT_WIDTH; column++) {
            const int x = left + column * dot, y = top + row * dot;
            if (digits[digit][row] >> (DIGIT_WIDTH - 1 - column) & 1)
                fill_box(picture, (box){x, y, x + dot, y + dot}, white);
        }
    }
}

static void draw_number(ocrprep_image *picture, ocrprep_view page, const ocrprep_region *region, size_t number)
{
    char text[24];
    const int length = snprintf(text, sizeof text, "%zu", number);
    const int dot = mark_size(picture, region, 1.0 / 600, 1.0 / 16), advance = (DIGIT_WIDTH + 1) * dot;
    ocrprep_point start =
        region->flags & REGION_CURVED && region->outline.count > 0 ? region->outline.items[0] : region->points[0];
    const box label = place_label(page, picture, start, length * advance + dot, (DIGIT_HEIGHT + 2) * dot);
    fill_box(picture, label, colour_of(region));
    for (int i = 0; i < length; i++)
        draw_digit(picture, text[i] - '0', label.left + dot + i * advance, label.top + dot, dot);
}

ocrprep_status ocrprep_page_draw(const ocrprep_page *page, ocrprep_view pixels, ocrprep_image **picture,
                                 ocrprep_error *error)
{
    *picture = NULL;
    TRY(view_check(pixels, error));
    TRY(image_with_channels(pixels, 3, picture, error));
    for (size_t i = 0; i < page->regions.count; i++)
        draw_outline(*picture, &page->regions.items[i]);
    for (size_t i = 0; i < page->regions.count; i++)
        draw_number(*picture, pixels, &page->regions.items[i], i + 1);
    return OCRPREP_OK;
}
