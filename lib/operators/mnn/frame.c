#include "operators/mnn/frame.h"

#include "core/error.h"
#include "core/memory.h"
#include "operators/mnn/pixel_format.h"

/* Positions are floats, which tell pixels apart up to here. It also keeps the sums below far from overflow. */
enum { MAX_SIDE = 1 << 24 };
#define MAX_STRIDE ((uint64_t)1 << 32)

/* Rows of `row_size` bytes; `what` names the buffer in messages. */
static ocrprep_status check_rows(const char *what, const void *data, int width, int height, uint64_t row_size,
                                 size_t *stride, ocrprep_error *error)
{
    if (MIN(width, height) < 1 || MAX(width, height) > MAX_SIDE)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the %s cannot be %d x %d: sides are from 1 to %d", what, width,
                    height, MAX_SIDE);
    if (!data)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the %s has no data", what);
    if (*stride == 0)
        *stride = row_size;
    if (*stride < row_size || *stride > MAX_STRIDE)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the %s's stride cannot be %zu: a row takes %zu bytes", what, *stride,
                    (size_t)row_size);
    return OCRPREP_OK;
}

/* Sets the chroma's stride and step, and returns the bytes that it takes. The last row needs no gap after it. */
static uint64_t lay_out_chroma(const ocrprep_frame *frame, ocrprep_pixel_format format, yuv_planes *planes)
{
    const uint64_t columns = (frame->width + 1) / 2, rows = (frame->height + 1) / 2;
    if (format == OCRPREP_PIXEL_I420) {
        planes->chroma_step = 1;
        planes->chroma_stride = (frame->stride + 1) / 2;
        return (2 * rows - 1) * planes->chroma_stride + columns;
    }
    planes->chroma_step = 2;
    planes->chroma_stride = MAX(frame->stride, 2 * columns); /* packed rows of odd width are a byte short of theirs */
    return (rows - 1) * planes->chroma_stride + 2 * columns;
}

size_t ocrprep_frame_size(ocrprep_pixel_format format, int width, int height, size_t stride)
{
    ocrprep_frame frame = {.width = width, .height = height, .stride = stride};
    const uint64_t row_size = (uint64_t)width * ocrprep_pixel_format_channels(format);
    if (row_size == 0 || check_rows("", "", width, height, row_size, &frame.stride, NULL) != OCRPREP_OK)
        return 0;
    yuv_planes planes = {0};
    if (format_is_420(format))
        lay_out_chroma(&frame, format, &planes);
    const size_t chroma_rows = (size_t)(height + 1) / 2 * (format == OCRPREP_PIXEL_I420 ? 2 : 1);
    return frame.stride * height + planes.chroma_stride * chroma_rows;
}

ocrprep_status frame_check(ocrprep_frame *frame, ocrprep_pixel_format format, yuv_planes *planes, ocrprep_error *error)
{
    const uint64_t row_size = (uint64_t)frame->width * ocrprep_pixel_format_channels(format);
    TRY(check_rows("source", frame->data, frame->width, frame->height, row_size, &frame->stride, error));
    const uint64_t first_plane = (uint64_t)frame->stride * frame->height;
    const uint64_t needed = format_is_420(format) ? first_plane + lay_out_chroma(frame, format, planes)
                                                  : first_plane - frame->stride + row_size;
    if (frame->size < needed)
        return FAIL(error, OCRPREP_BAD_DATA, "the source has %zu bytes; %s of %d x %d with a stride of %zu takes %zu",
                    frame->size, ocrprep_pixel_format_name(format), frame->width, frame->height, frame->stride,
                    (size_t)needed);
    if (format_is_420(format)) {
        const uint8_t *first = frame->data + first_plane;
        const uint8_t *second =
            first + (planes->chroma_step == 2 ? 1 : (frame->height + 1) / 2 * planes->chroma_stride);
        planes->y = frame->data;
        planes->y_stride = frame->stride;
        planes->u = format == OCRPREP_PIXEL_NV21 ? second : first;
        planes->v = format == OCRPREP_PIXEL_NV21 ? first : second;
    }
    return OCRPREP_OK;
}

ocrprep_status surface_check(ocrprep_surface *surface, ocrprep_error *error)
{
    if (surface->type != OCRPREP_UINT8 && surface->type != OCRPREP_FLOAT32)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the destination must be uint8 or float32");
    const size_t sample_size = ocrprep_type_size(surface->type);
    const uint64_t row_size = (uint64_t)surface->width * sample_size * (surface->planar ? 1 : surface->channels);
    TRY(check_rows("destination", surface->data, surface->width, surface->height, row_size, &surface->stride, error));
    if (surface->stride % sample_size || (uintptr_t)surface->data % sample_size)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a float destination's address and stride must be multiples of 4");
    const uint64_t rows = (uint64_t)surface->height * (surface->planar ? surface->channels : 1);
    const uint64_t needed = (rows - 1) * surface->stride + row_size;
    if (surface->size < needed)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the destination has %zu bytes, and needs %zu", surface->size,
                    (size_t)needed);
    return OCRPREP_OK;
}
