#include "detect/ink/patch.h"

#include <math.h>

#include "core/error.h"
#include "core/memory.h"
#include "image/color.h"
#include "image/resize.h"
#include "image/warp.h"

/* Linear sampling misses thin strokes once samples lie further apart than this, in page pixels. */
#define WIDEST_STEP 1.6f

static ocrprep_status sample(ocrprep_view page, const oriented_box *box, int width, int height, ocrprep_image **patch,
                             ocrprep_error *error)
{
    TRY(ocrprep_image_new(width, height, page.channels, patch, error));
    float x_step = box->length / width, y_step = box->height / height;
    ocrprep_point first = box_to_page(box, (x_step - box->length) / 2, (y_step - box->height) / 2);
    /* The warp has pixel centres at whole coordinates. */
    homography to_page = {{box->axis.x * x_step, -box->axis.y * y_step, first.x - 0.5, //
                           box->axis.y * x_step, box->axis.x * y_step, first.y - 0.5,  //
                           0, 0, 1}};
    warp(raster_of_view(page), &to_page, &(warp_options){FILTER_LINEAR, BORDER_REPLICATE}, raster_of_image(*patch), 0);
    return OCRPREP_OK;
}

ocrprep_status patch_cut(ocrprep_view page, const oriented_box *box, int width, int height, ocrprep_image **patch,
                         ocrprep_error *error)
{
    int finer = box->height > WIDEST_STEP * height ? 2 : 1;
    ocrprep_image *made, *next;
    ocrprep_status status = sample(page, box, finer * width, finer * height, &made, error);
    if (status == OCRPREP_OK && made->channels != 1) {
        status = image_with_channels(ocrprep_image_view(made), 1, &next, error);
        ocrprep_image_free(made);
        made = next;
    }
    if (status == OCRPREP_OK && finer > 1) {
        status = image_resize(ocrprep_image_view(made), width, height, FILTER_AREA, &next, error);
        ocrprep_image_free(made);
        made = next;
    }
    *patch = made;
    return status;
}
