#include "operators/ascend/packed.h"

#include "core/memory.h"
#include "image/resize.h"

#include <stdlib.h>
#include <string.h>

#define MOST_POINTS 67108864 /* in a list; overlapping items could otherwise make a small input vast */

void ocrprep_packed_free(ocrprep_packed *list)
{
    if (!list)
        return;
    ocrprep_tensor_free(list->data);
    ocrprep_tensor_free(list->offset);
    ocrprep_tensor_free(list->size);
    *list = (ocrprep_packed){0};
}

ocrprep_status packed_keep_if(ocrprep_status status, ocrprep_packed *list)
{
    if (status != OCRPREP_OK)
        ocrprep_packed_free(list);
    return status;
}

ocrprep_status packed_check_length(double elements, ocrprep_error *error)
{
    if (elements > INT32_MAX)
        return FAIL(error, OCRPREP_TOO_LARGE, "the output would have %.0f elements; the limit is %d", elements,
                    INT32_MAX);
    return OCRPREP_OK;
}

static ocrprep_status check_range(const char *kind, size_t index, int32_t offset, double length,
                                  const ocrprep_tensor *data, ocrprep_error *error)
{
    if (offset < 0 || length < 0 || offset + length > (double)data->count)
        return FAIL(error, OCRPREP_BAD_DATA, "%s %zu has offset %d and size %.0f, but the data has %zu elements", kind,
                    index, offset, length, data->count);
    return OCRPREP_OK;
}

static ocrprep_status check_polygons(const ocrprep_packed *list, ocrprep_error *error)
{
    const int64_t any[] = {ANY_SIDE};
    TRY(tensor_expect(list->data, "polys_data", OCRPREP_INT32, 1, any, error));
    TRY(tensor_expect(list->offset, "polys_offset", OCRPREP_INT32, 1, any, error));
    TRY(tensor_expect(list->size, "polys_size", OCRPREP_INT32, 1, list->offset->shape, error));
    const int32_t *offsets = list->offset->data, *sizes = list->size->data;
    size_t points = 0;
    for (size_t i = 0; i < list->offset->count; i++) {
        TRY(check_range("polygon", i, offsets[i], sizes[i], list->data, error));
        if (sizes[i] % 2 != 0)
            return FAIL(error, OCRPREP_BAD_DATA, "polygon %zu has the odd size %d; sizes count x and y", i, sizes[i]);
        points += sizes[i] / 2;
        if (points > MOST_POINTS)
            return FAIL(error, OCRPREP_TOO_LARGE, "the polygons have more than the limit of %d points", MOST_POINTS);
    }
    return OCRPREP_OK;
}

ocrprep_status polygons_unpack(const ocrprep_packed *list, ocrprep_polygons **polygons, ocrprep_error *error)
{
    *polygons = alloc_zeroed(1, sizeof **polygons);
    if (!*polygons)
        return FAIL_MEMORY(error);
    TRY(check_polygons(list, error));
    const int32_t *offsets = list->offset->data, *sizes = list->size->data;
    for (size_t i = 0; i < list->offset->count; i++) {
        TRY(polygons_add(*polygons, NULL, 0, error));
        const int32_t *values = (const int32_t *)list->data->data + offsets[i];
        for (int j = 0; j < sizes[i]; j += 2) {
            if (llabs(values[j]) > PACKED_MOST_COORDINATE || llabs(values[j + 1]) > PACKED_MOST_COORDINATE)
                return FAIL(error, OCRPREP_TOO_LARGE, "polygon %zu has the point (%d, %d); the limit is %d", i,
                            values[j], values[j + 1], PACKED_MOST_COORDINATE);
            TRY(polygon_add(&(*polygons)->items[i].outline, (ocrprep_point){values[j], values[j + 1]}, error));
        }
    }
    return OCRPREP_OK;
}

ocrprep_status polygons_pack(const ocrprep_polygons *polygons, ocrprep_packed *list, ocrprep_error *error)
{
    int64_t length = 0, count = (int64_t)polygons->count;
    for (int64_t i = 0; i < count; i++)
        length += 2 * (int64_t)polygons->items[i].outline.count;
    TRY(packed_check_length((double)length, error));
    TRY(ocrprep_tensor_new(OCRPREP_INT32, 1, &length, &list->data, error));
    TRY(ocrprep_tensor_new(OCRPREP_INT32, 1, &count, &list->offset, error));
    TRY(ocrprep_tensor_new(OCRPREP_INT32, 1, &count, &list->size, error));
    int32_t *values = list->data->data, *offsets = list->offset->data, *sizes = list->size->data, at = 0;
    for (int64_t i = 0; i < count; i++) {
        const polygon *outline = &polygons->items[i].outline;
        offsets[i] = at;
        sizes[i] = (int32_t)(2 * outline->count);
        for (size_t j = 0; j < outline->count; j++) {
            values[at++] = (int32_t)outline->items[j].x;
            values[at++] = (int32_t)outline->items[j].y;
        }
    }
    return OCRPREP_OK;
}

ocrprep_status packed_check_sides(const char *name, int64_t width, int64_t height, ocrprep_error *error)
{
    if (MIN(width, height) < 1 || MAX(width, height) > PACKED_MOST_COORDINATE)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is %lld x %lld; each side must be from 1 to %d", name,
                    (long long)width, (long long)height, PACKED_MOST_COORDINATE);
    return OCRPREP_OK;
}

ocrprep_status plane_check(const ocrprep_tensor *tensor, const char *name, ocrprep_type type, ocrprep_error *error)
{
    TRY(tensor_expect(tensor, name, type, 2, (const int64_t[]){ANY_SIDE, ANY_SIDE}, error));
    return packed_check_sides(name, tensor->shape[1], tensor->shape[0], error);
}

static ocrprep_status check_format(ocrprep_data_format format, ocrprep_error *error)
{
    if (format != OCRPREP_NHWC && format != OCRPREP_NCHW)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%d is no data_format", format);
    return OCRPREP_OK;
}

void packed_image_shape(int width, int height, ocrprep_data_format format, int64_t shape[3])
{
    bool planar = format == OCRPREP_NCHW;
    shape[planar] = height;
    shape[planar + 1] = width;
    shape[planar ? 0 : 2] = 3;
}

static packed_image image_at(const void *pixels, int width, int height, ocrprep_data_format format)
{
    return (packed_image){{pixels, width, height, 3, (size_t)width * 3}, format};
}

ocrprep_status packed_image_of(const ocrprep_tensor *img, ocrprep_data_format format, packed_image *image,
                               ocrprep_error *error)
{
    TRY(check_format(format, error));
    int64_t shape[3];
    packed_image_shape(ANY_SIDE, ANY_SIDE, format, shape);
    TRY(tensor_expect(img, "img", OCRPREP_UINT8, 3, shape, error));
    const int64_t *sides = img->shape + (format == OCRPREP_NCHW);
    TRY(packed_check_sides("img", sides[1], sides[0], error));
    *image = image_at(img->data, (int)sides[1], (int)sides[0], format);
    return OCRPREP_OK;
}

ocrprep_status packed_images_check(const ocrprep_packed *list, ocrprep_data_format format, size_t *count,
                                   ocrprep_error *error)
{
    TRY(check_format(format, error));
    const int64_t any[] = {ANY_SIDE};
    TRY(tensor_expect(list->data, "imgs_data", OCRPREP_UINT8, 1, any, error));
    TRY(tensor_expect(list->offset, "imgs_offset", OCRPREP_INT32, 1, any, error));
    TRY(tensor_expect(list->size, "imgs_size", OCRPREP_INT32, 2, (const int64_t[]){list->offset->shape[0], 3}, error));
    const int32_t *offsets = list->offset->data, *shape = list->size->data;
    bool planar = format == OCRPREP_NCHW;
    *count = list->offset->count;
    for (size_t i = 0; i < *count; i++, shape += 3) {
        if (shape[planar ? 0 : 2] != 3 || shape[planar] < 1 || shape[planar + 1] < 1)
            return FAIL(error, OCRPREP_BAD_DATA,
                        "image %zu has the size (%d, %d, %d); it must be %s with no side below 1", i, shape[0],
                        shape[1], shape[2], planar ? "(3, h, w)" : "(h, w, 3)");
        TRY(check_range("image", i, offsets[i], (double)shape[0] * shape[1] * shape[2], list->data, error));
    }
    return OCRPREP_OK;
}

packed_image packed_image_at(const ocrprep_packed *list, ocrprep_data_format format, size_t index)
{
    const int32_t *sides = (const int32_t *)list->size->data + 3 * index + (format == OCRPREP_NCHW);
    int32_t offset = ((const int32_t *)list->offset->data)[index];
    return image_at((const uint8_t *)list->data->data + offset, sides[1], sides[0], format);
}

ocrprep_status packed_image_read(packed_image image, ocrprep_view *view, ocrprep_image **copy, ocrprep_error *error)
{
    *copy = NULL;
    *view = image.view;
    if (image.format == OCRPREP_NHWC)
        return OCRPREP_OK;
    TRY(ocrprep_image_new(view->width, view->height, 3, copy, error));
    size_t count = (size_t)view->width * view->height;
    uint8_t *pixels = (*copy)->pixels;
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            pixels[3 * i + c] = image.view.pixels[c * count + i];
    view->pixels = pixels;
    return OCRPREP_OK;
}

ocrprep_status packed_image_resize(packed_image image, int width, int height, ocrprep_image **resized,
                                   ocrprep_error *error)
{
    ocrprep_view view;
    ocrprep_image *copy = NULL;
    TRY(packed_image_read(image, &view, &copy, error));
    ocrprep_status status = image_resize(view, width, height, FILTER_LINEAR, resized, error);
    ocrprep_image_free(copy);
    return status;
}

void packed_image_write(ocrprep_view view, ocrprep_data_format format, int width, uint8_t *target)
{
    size_t plane = (size_t)width * view.height;
    for (int y = 0; y < view.height; y++) {
        const uint8_t *row = view_row(view, y);
        size_t start = (size_t)y * width;
        if (format == OCRPREP_NHWC) {
            memcpy(target + 3 * start, row, 3 * (size_t)view.width);
            continue;
        }
        for (size_t x = 0; x < (size_t)view.width; x++)
            for (int c = 0; c < 3; c++)
                target[c * plane + start + x] = row[3 * x + c];
    }
}

ocrprep_status packed_stack_new(double count, int width, int height, ocrprep_data_format format, ocrprep_tensor **stack,
                                ocrprep_error *error)
{
    TRY(packed_check_length(3 * count * width * height, error));
    int64_t shape[4] = {(int64_t)count};
    packed_image_shape(width, height, format, shape + 1);
    return ocrprep_tensor_new(OCRPREP_UINT8, 4, shape, stack, error);
}
