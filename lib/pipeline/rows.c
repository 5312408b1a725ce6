#include "pipeline/rows.h"

#include <math.h>
#include <string.h>

static int plane_count(const plan_shape *shape)
{
    return shape->planar ? shape->channels : 1;
}

/* In one plane. */
static size_t pixel_size(const plan_shape *shape)
{
    return ocrprep_type_size(shape->type) * (shape->planar ? 1 : shape->channels);
}

static uint8_t *row_of(rows part, int plane, int y)
{
    return part.first + plane * part.plane_stride + y * part.stride;
}

size_t rows_size(const plan_shape *shape, int count)
{
    return pixel_size(shape) * shape_width(shape) * count * plane_count(shape);
}

rows rows_packed(void *data, const plan_shape *shape, int count)
{
    size_t stride = pixel_size(shape) * shape_width(shape);
    return (rows){data, stride, shape->planar ? stride * count : 0};
}

rows rows_at(rows whole, const plan_shape *shape, int x, int y)
{
    whole.first = row_of(whole, 0, y) + x * pixel_size(shape);
    return whole;
}

raster rows_raster(rows part, const plan_shape *shape, int count)
{
    return (raster){part.first, shape_width(shape), count, shape->channels, part.stride, shape->type};
}

void rows_copy(rows source, rows target, const plan_shape *shape, int count)
{
    for (int plane = 0; plane < plane_count(shape); plane++)
        for (int y = 0; y < count; y++)
            memcpy(row_of(target, plane, y), row_of(source, plane, y), pixel_size(shape) * shape_width(shape));
}

static double load(const void *values, ocrprep_type type, size_t index)
{
    if (type == OCRPREP_UINT8)
        return ((const uint8_t *)values)[index];
    return type == OCRPREP_FLOAT32 ? ((const float *)values)[index] : ((const double *)values)[index];
}

static void store(void *values, ocrprep_type type, size_t index, double value)
{
    if (type == OCRPREP_UINT8)
        ((uint8_t *)values)[index] = (uint8_t)value;
    else if (type == OCRPREP_FLOAT32)
        ((float *)values)[index] = (float)value;
    else
        ((double *)values)[index] = value;
}

void rows_fill(rows target, const plan_shape *shape, int width, int count, const double fill[4])
{
    if (width == 0 || count == 0)
        return;
    size_t per_pixel = shape->channels / plane_count(shape);
    for (int plane = 0; plane < plane_count(shape); plane++) {
        uint8_t *first = row_of(target, plane, 0);
        for (size_t x = 0; x < (size_t)width; x++)
            for (size_t c = 0; c < per_pixel; c++)
                store(first, shape->type, x * per_pixel + c, fill[plane + c]);
        for (int y = 1; y < count; y++)
            memcpy(row_of(target, plane, y), first, pixel_size(shape) * width);
    }
}

static double map_value(const operation *next, double value)
{
    if (next->kind == OP_SIGMOID)
        return 1 / (1 + exp(-value));
    return next->kind == OP_THRESHOLD ? value > next->level : value;
}

/* For the operations that take each value alone; a cast is the one that only stores it. */
static void map_values(const operation *next, const plan_shape *before, rows source, rows target, int count)
{
    size_t values = (size_t)shape_width(before) * before->channels / plane_count(before);
    for (int plane = 0; plane < plane_count(before); plane++) {
        for (int y = 0; y < count; y++) {
            const uint8_t *from = row_of(source, plane, y);
            uint8_t *to = row_of(target, plane, y);
            for (size_t i = 0; i < values; i++)
                store(to, next->result.type, i, map_value(next, load(from, before->type, i)));
        }
    }
}

void rows_dilate(raster source, raster target)
{
    size_t channels = source.channels, values = channels * source.width;
    for (int y = 0; y < target.height; y++) {
        int own = y + source.height - target.height;
        const void *row = raster_row(source, own), *above = raster_row(source, own > 0 ? own - 1 : 0);
        for (size_t i = 0; i < values; i++) {
            size_t left = i < channels ? i : i - channels;
            double lower = fmax(load(row, source.type, i), load(row, source.type, left));
            double upper = fmax(load(above, source.type, i), load(above, source.type, left));
            store(raster_row(target, y), target.type, i, fmax(lower, upper));
        }
    }
}

/* Inlined, so that a constant `size` makes each copy one move. */
static inline void gather(const uint8_t *from, size_t step, uint8_t *to, size_t size, int count)
{
    for (int x = 0; x < count; x++)
        memcpy(to + x * size, from + x * step, size);
}

static void permute(const plan_shape *before, rows source, rows target, int count)
{
    size_t size = ocrprep_type_size(before->type), step = pixel_size(before);
    for (int y = 0; y < count; y++) {
        for (int c = 0; c < before->channels; c++) {
            const uint8_t *from = row_of(source, 0, y) + c * size;
            if (size == 1)
                gather(from, step, row_of(target, c, y), 1, shape_width(before));
            else if (size == sizeof(float))
                gather(from, step, row_of(target, c, y), sizeof(float), shape_width(before));
            else
                gather(from, step, row_of(target, c, y), size, shape_width(before));
        }
    }
}

static void subtract_mean(const operation *next, raster source, raster target, int top)
{
    const float *means[4] = {0};
    for (int c = 0; c < source.channels; c++)
        means[c] = next->mean.planes + ((size_t)c * shape_height(&next->result) + top) * source.width;
    normalize_mean_image(source, means, next->mean.std, target.data, target.stride / sizeof(float), 0);
}

void rows_convert(const operation *next, const plan_shape *before, rows source, rows target, row_range range)
{
    raster from = rows_raster(source, before, range.count), to = rows_raster(target, &next->result, range.count);
    size_t float_stride = target.stride / sizeof(float);
    if (next->kind == OP_REORDER)
        color_reorder(from, next->from, to);
    else if (next->kind == OP_GREY)
        color_to_grey(from, next->order, to);
    else if (next->kind == OP_NORMALIZE && next->result.planar)
        normalize_planar(from, &next->rule, to.data, float_stride, target.plane_stride / sizeof(float));
    else if (next->kind == OP_NORMALIZE)
        normalize_interleaved(from, &next->rule, to.data, float_stride);
    else if (next->kind == OP_MEAN_IMAGE)
        subtract_mean(next, from, to, range.top);
    else if (next->kind == OP_PERMUTE)
        permute(before, source, target, range.count);
    else
        map_values(next, before, source, target, range.count);
}
