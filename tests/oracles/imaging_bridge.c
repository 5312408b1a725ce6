/* Exports the internal image routines for imaging_bridge.py. */
#include "image/color.h"
#include "image/resize.h"
#include "image/warp.h"

OCRPREP_API ocrprep_status bridge_resize(const raster *source, const raster *target, image_filter filter, double factor)
{
    const resize_spec spec = {source->width, source->height, target->width, target->height, source->channels,
                              source->type,  filter,         factor,        factor};
    return resize_whole(&spec, *source, *target, NULL, NULL);
}

OCRPREP_API void bridge_warp(const raster *source, const raster *target, const homography *to_source,
                             image_filter filter, border_mode border, const double *fill)
{
    warp(*source, to_source, &(warp_options){filter, border, {fill[0], fill[1], fill[2], fill[3]}}, *target, 0);
}

OCRPREP_API bool bridge_homography(const ocrprep_point *from, const ocrprep_point *to, homography *matrix)
{
    return homography_from_points(from, to, matrix);
}

OCRPREP_API void bridge_grey(const raster *source, const raster *target, channel_order order)
{
    color_to_grey(*source, order, *target);
}
