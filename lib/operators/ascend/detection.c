/* The two Ascend operators that take the page: before the detector, and after it. */
#include "operators/ascend/packed.h"

#include "crop/crop.h"
#include "pipeline/prehandle.h"

static const crop_settings ascend_crops = {.cut = CUT_PADDLEOCR, .turn = TURN_TALL};

static ocrprep_status resize_page(const ocrprep_pipeline *pipeline, packed_image page, ocrprep_image **resized,
                                  pipeline_map *map, ocrprep_error *error)
{
    ocrprep_pipeline *ascend = NULL;
    ocrprep_image *copy = NULL;
    ocrprep_view view;
    ocrprep_status status = packed_image_read(page, &view, &copy, error);
    if (status == OCRPREP_OK && !pipeline) {
        static const char steps[] = "steps: [ascend_square]";
        status = ocrprep_pipeline_parse(steps, sizeof steps - 1, "ascend", &ascend, error);
    }
    if (status == OCRPREP_OK)
        status = pipeline_detector_image(pipeline ? pipeline : ascend, view, NULL, resized, map, error);
    ocrprep_pipeline_free(ascend);
    ocrprep_image_free(copy);
    return status;
}

ocrprep_status ocrprep_op_detection_prehandle(const ocrprep_tensor *img, ocrprep_data_format data_format,
                                              const ocrprep_pipeline *pipeline, ocrprep_tensor **resized_img,
                                              float *h_scale, float *w_scale, ocrprep_error *error)
{
    *resized_img = NULL;
    packed_image page;
    TRY(packed_image_of(img, data_format, &page, error));
    ocrprep_image *resized = NULL;
    pipeline_map map;
    TRY(resize_page(pipeline, page, &resized, &map, error));
    int64_t shape[3];
    packed_image_shape(resized->width, resized->height, data_format, shape);
    bool scales_only = map.m[0] > 0 && map.m[4] > 0 && map.m[1] == 0 && map.m[2] == 0 && map.m[3] == 0 && map.m[5] == 0;
    ocrprep_status status = scales_only ? ocrprep_tensor_new(OCRPREP_UINT8, 3, shape, resized_img, error)
                                        : FAIL(error, OCRPREP_BAD_ARGUMENT,
                                               "the pipeline shifts or turns the image, which two scales cannot undo");
    if (status == OCRPREP_OK) {
        packed_image_write(ocrprep_image_view(resized), data_format, resized->width, (*resized_img)->data);
        *w_scale = (float)map.m[0];
        *h_scale = (float)map.m[4];
    }
    ocrprep_image_free(resized);
    return status;
}

/* Fills rect_points, and gives the bytes that the crops will need. */
static ocrprep_status choose_quads(ocrprep_view page, const ocrprep_polygons *polygons, int32_t *rect_points,
                                   double *length, ocrprep_error *error)
{
    for (size_t i = 0; i < polygons->count; i++) {
        if (polygons->items[i].outline.count == 0)
            return FAIL(error, OCRPREP_BAD_DATA, "polygon %zu has no points", i);
        ocrprep_region region = {0};
        TRY(contour_corners(&polygons->items[i].outline, region.points, error));
        for (int corner = 0; corner < 4; corner++) {
            *rect_points++ = (int32_t)region.points[corner].x;
            *rect_points++ = (int32_t)region.points[corner].y;
        }
        crop_size size = crop_cut_size(&ascend_crops, &region);
        if (crop_check_size(page, size, error) != OCRPREP_OK) {
            error_prefix(error, "polygon %zu", i);
            return OCRPREP_TOO_LARGE;
        }
        *length += 3 * size.width * size.height;
    }
    return packed_check_length(*length, error);
}

static ocrprep_status cut_quads(ocrprep_view page, const int32_t *rect_points, ocrprep_data_format format,
                                const ocrprep_packed *imgs, ocrprep_error *error)
{
    int32_t *offsets = imgs->offset->data, *sizes = imgs->size->data, at = 0;
    for (size_t i = 0; i < imgs->offset->count; i++) {
        ocrprep_region region = {0};
        for (int corner = 0; corner < 4; corner++, rect_points += 2)
            region.points[corner] = (ocrprep_point){rect_points[0], rect_points[1]};
        ocrprep_image *crop = NULL;
        TRY(crop_region(&ascend_crops, page, &region, &crop, error));
        packed_image_write(ocrprep_image_view(crop), format, crop->width, (uint8_t *)imgs->data->data + at);
        int64_t shape[3];
        packed_image_shape(crop->width, crop->height, format, shape);
        for (int side = 0; side < 3; side++)
            *sizes++ = (int32_t)shape[side];
        offsets[i] = at;
        at += 3 * crop->width * crop->height;
        ocrprep_image_free(crop);
    }
    return OCRPREP_OK;
}

static ocrprep_status cut_polygons(ocrprep_view page, const ocrprep_polygons *polygons, ocrprep_data_format format,
                                   ocrprep_packed *imgs, ocrprep_tensor **rect_points, ocrprep_error *error)
{
    int64_t count = (int64_t)polygons->count;
    double length = 0;
    TRY(ocrprep_tensor_new(OCRPREP_INT32, 3, (const int64_t[]){count, 4, 2}, rect_points, error));
    TRY(choose_quads(page, polygons, (*rect_points)->data, &length, error));
    TRY(ocrprep_tensor_new(OCRPREP_UINT8, 1, (const int64_t[]){(int64_t)length}, &imgs->data, error));
    TRY(ocrprep_tensor_new(OCRPREP_INT32, 1, &count, &imgs->offset, error));
    TRY(ocrprep_tensor_new(OCRPREP_INT32, 2, (const int64_t[]){count, 3}, &imgs->size, error));
    return cut_quads(page, (*rect_points)->data, format, imgs, error);
}

ocrprep_status ocrprep_op_detection_posthandle(const ocrprep_tensor *img, const ocrprep_packed *polys,
                                               ocrprep_data_format data_format, ocrprep_packed *imgs,
                                               ocrprep_tensor **rect_points, ocrprep_error *error)
{
    *imgs = (ocrprep_packed){0};
    *rect_points = NULL;
    packed_image page;
    ocrprep_view view;
    ocrprep_image *copy = NULL;
    TRY(packed_image_of(img, data_format, &page, error));
    TRY(packed_image_read(page, &view, &copy, error));
    ocrprep_polygons *polygons = NULL;
    ocrprep_status status = polygons_unpack(polys, &polygons, error);
    if (status == OCRPREP_OK)
        status = cut_polygons(view, polygons, data_format, imgs, rect_points, error);
    if (status != OCRPREP_OK) {
        ocrprep_tensor_free(*rect_points);
        *rect_points = NULL;
    }
    ocrprep_polygons_free(polygons);
    ocrprep_image_free(copy);
    return packed_keep_if(status, imgs);
}
