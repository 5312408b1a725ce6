/* The three Ascend operators that give polygons. */
#include "operators/ascend/packed.h"

#include "detect/contours.h"
#include "peers/clip.h"
#include "peers/dilate.h"

#include <math.h>

/* Frees the polygons. */
static ocrprep_status finish(ocrprep_status status, ocrprep_polygons *polygons, ocrprep_packed *list,
                             ocrprep_error *error)
{
    if (status == OCRPREP_OK)
        status = packed_keep_if(polygons_pack(polygons, list, error), list);
    ocrprep_polygons_free(polygons);
    return status;
}

ocrprep_status ocrprep_op_find_contours(const ocrprep_tensor *img, int value_mode, ocrprep_packed *polys,
                                        ocrprep_error *error)
{
    *polys = (ocrprep_packed){0};
    TRY(plane_check(img, "img", OCRPREP_UINT8, error));
    if (value_mode != 0 && value_mode != 1)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "value_mode is %d; it must be 0 or 1", value_mode);
    span_list mask = {0};
    ocrprep_status status = OCRPREP_OK;
    int height = (int)img->shape[0], width = (int)img->shape[1];
    for (int y = 0; y < height && status == OCRPREP_OK; y++)
        status = spans_add_row(&mask, y, (const uint8_t *)img->data + (size_t)y * width, width, error);
    ocrprep_polygons *polygons = NULL;
    if (status == OCRPREP_OK)
        status = find_mask_contours(&(contour_options){.holes = true}, &mask, &polygons, error);
    spans_free(&mask);
    return finish(status, polygons, polys, error);
}

ocrprep_status ocrprep_op_batch_dilate_polys(const ocrprep_packed *polys, const ocrprep_tensor *score, int min_border,
                                             int min_area_thr, float score_thr, float expand_scale,
                                             ocrprep_packed *dilated_polys, ocrprep_error *error)
{
    *dilated_polys = (ocrprep_packed){0};
    TRY(plane_check(score, "score", OCRPREP_FLOAT32, error));
    if (!isfinite(expand_scale) || expand_scale < 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "expand_scale must be finite, and 0 or more");
    if (isnan(score_thr))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "score_thr is not a number");
    const shape_settings settings = {.fit = FIT_CONTOUR,
                                     .min_thickness = min_border,
                                     .min_area = min_area_thr,
                                     .min_score = score_thr,
                                     .expand = expand_scale};
    const score_plane plane = {(int)score->shape[1], (int)score->shape[0], score->data};
    ocrprep_polygons *polygons = NULL;
    ocrprep_status status = polygons_unpack(polys, &polygons, error);
    if (status == OCRPREP_OK)
        status = dilate_like_peer(&settings, &plane, polygons, error);
    return finish(status, polygons, dilated_polys, error);
}

ocrprep_status ocrprep_op_resize_and_clip_polys(const ocrprep_packed *polys, int img_h, int img_w, float h_scale,
                                                float w_scale, ocrprep_packed *clipped_polys,
                                                int32_t *clipped_polys_num, ocrprep_error *error)
{
    *clipped_polys = (ocrprep_packed){0};
    *clipped_polys_num = 0;
    TRY(packed_check_sides("the image (img_w x img_h)", img_w, img_h, error));
    if (!(h_scale > 0 && w_scale > 0 && isfinite(h_scale) && isfinite(w_scale)))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "h_scale and w_scale must be finite and above 0");
    const ocrprep_maps maps = {.to_page = {w_scale, h_scale, 0, 0, img_w, img_h}};
    ocrprep_polygons *polygons = NULL;
    ocrprep_status status = polygons_unpack(polys, &polygons, error);
    if (status == OCRPREP_OK)
        clip_like_peer(&(shape_settings){.fit = FIT_CONTOUR, .clip = CLIP_CLAMP}, &maps, polygons);
    TRY(finish(status, polygons, clipped_polys, error));
    *clipped_polys_num = (int32_t)clipped_polys->offset->count;
    return OCRPREP_OK;
}
