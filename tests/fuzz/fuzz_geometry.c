/* The input as a score map for every fit and clip rule, and as a polygon for the geometry and the crop stage. */
#include "core/image.h"
#include "core/memory.h"
#include "crop/crop.h"
#include "detect/contours.h"
#include "geometry/fill.h"
#include "geometry/hull.h"
#include "geometry/measure.h"
#include "geometry/offset.h"
#include "geometry/oriented_box.h"
#include "geometry/quad.h"
#include "geometry/simplify.h"
#include "peers/clip.h"
#include "peers/dilate.h"
#include "peers/order.h"
#include "read/prose.h"

#include <stdlib.h>
#include <string.h>

enum { CHOICES = 5, MOST_POINTS = 64, MOST_PIXELS = 1024 };

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void run_stages(const uint8_t *choices, const uint8_t *bytes, size_t size)
{
    int width = 1 + choices[0] % 40, height = (int)MIN(size, MOST_PIXELS) / width;
    const ocrprep_maps maps = {.text = {width, height, NULL, (int8_t *)bytes}, .to_page = {1.5, 0.7, -2, 3, 50, 40}};
    const shape_settings settings = {
        .contours = {.threshold = 0.5, .morphology = choices[1] % 3, .holes = choices[1] & 4},
        .score_mode = choices[1] >> 7,
        .fit = FIT_CONTOUR + choices[2] % FIT_DOCTR_ROTATED,
        .clip = choices[2] / 8 % (CLIP_RAPIDOCR + 1),
        .expand = choices[3] / 16.0};
    ocrprep_polygons *polygons = NULL;
    require(find_contours(&settings.contours, &maps.text, &polygons, NULL) == OCRPREP_OK);
    require(dilate_like_peer(&settings, &maps.text, polygons, NULL) == OCRPREP_OK);
    clip_like_peer(&settings, &maps, polygons);
    ocrprep_polygons_free(polygons);
}

static void run_geometry(const ocrprep_point *points, size_t count, double distance)
{
    rectangle box;
    polygon shape = {0};
    require(min_area_rectangle(points, count, &box, NULL) == OCRPREP_OK);
    require(convex_hull(points, count, &shape, NULL) == OCRPREP_OK);
    require(polygon_area(shape.items, shape.count) <= box.length * box.thickness + 0.1);
    require(polygon_offset(points, count, distance, &shape, NULL) == OCRPREP_OK);
    require(polygon_signed_area(shape.items, shape.count) >= 0);
    require(polygon_set(&shape, points, count, NULL) == OCRPREP_OK);
    require(polygon_simplify(&shape, distance, NULL) == OCRPREP_OK && shape.count <= count);
    polygon_free(&shape);
}

static void run_fill(const ocrprep_point *points, size_t count)
{
    span_list spans = {0};
    require(polygon_fill(points, count, 30, 20, &spans, NULL) == OCRPREP_OK);
    spans_free(&spans);
    polygon_overlap(points, count / 2, points + count / 2, count - count / 2);
}

/* Each four points are a quad. Every order must keep every box. */
static void run_orders(ocrprep_point *points, size_t count, int choice)
{
    read_box boxes[MOST_POINTS / 4];
    placed_corner corners[MOST_POINTS / 4];
    count /= 4;
    for (size_t i = 0; i < count; i++) {
        ocrprep_point *quad = points + 4 * i;
        (choice % 3 == 0 ? quad_order_upright : choice % 3 == 1 ? quad_order_by_x : quad_order_by_diagonal)(quad);
        oriented_box box = box_of_corners(quad), first = box_of_corners(points);
        box_overlap(&box, &first);
        boxes[i] = (read_box){polygon_bounds(quad, 4), i};
        corners[i] = (placed_corner){quad[0], i};
    }
    (choice & 4 ? order_like_paddleocr : order_like_rapidocr)(corners, count);
    order_by_rows(boxes, count);
    require(order_by_columns(boxes, count, choice & 8 ? any_gutter : gutter_parts_prose, NULL) == OCRPREP_OK);
    unsigned boxes_seen = 0, corners_seen = 0;
    for (size_t i = 0; i < count; i++) {
        boxes_seen |= 1U << boxes[i].id;
        corners_seen |= 1U << corners[i].index;
    }
    require(boxes_seen == (1U << count) - 1 && corners_seen == boxes_seen);
}

static void run_crop(ocrprep_point *points, size_t count, int choices)
{
    static const uint8_t pixels[20 * 30 * 3];
    for (size_t i = 0; i < count; i++) /* large crops are only slow */
        points[i] = (ocrprep_point){points[i].x / 8, points[i].y / 8};
    ocrprep_region region = {.outline = {points, count}, .flags = choices & (REGION_CURVED | REGION_VERTICAL)};
    memcpy(region.points, points, sizeof region.points);
    const crop_settings settings = {
        .cut = choices >> 2 & 1, .mask = choices & 8, .height = choices & 16, .turn = (choices >> 5) % 3};
    ocrprep_image *crop = NULL;
    crop_region(&settings, (ocrprep_view){pixels, 30, 20, 3, 90}, &region, &crop, NULL);
    ocrprep_image_free(crop);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < CHOICES)
        return 0;
    const uint8_t *choices = bytes;
    bytes += CHOICES;
    size -= CHOICES;

    ocrprep_point points[MOST_POINTS] = {{0}};
    size_t count = MIN(size / 2, MOST_POINTS);
    int coarseness = 1 << choices[0] % 6; /* a coarse grid makes edges touch and overlap */
    for (size_t i = 0; i < count; i++) {
        int x = (bytes[2 * i] - 128) / coarseness, y = (bytes[2 * i + 1] - 128) / coarseness;
        points[i] = (ocrprep_point){x, y};
    }
    switch (choices[4] % 5) {
    case 0:
        run_stages(choices, bytes, size);
        break;
    case 1:
        run_geometry(points, count, choices[3] / 16.0);
        break;
    case 2:
        run_fill(points, count);
        break;
    case 3:
        run_crop(points, count, choices[1]);
        break;
    default:
        run_orders(points, count, choices[2]);
    }
    return 0;
}
