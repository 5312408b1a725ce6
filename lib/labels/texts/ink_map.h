/* Where there is ink in and around a region, on a grid of square cells in the region's own frame. */
#ifndef LABELS_TEXTS_INK_MAP_H
#define LABELS_TEXTS_INK_MAP_H

#include "core/error.h"
#include "core/image.h"
#include "geometry/oriented_box.h"

typedef struct ink_map {
    oriented_box frame;
    float left, top, step; /* where the first cell starts in that frame, and a cell's side; in pixels */
    int width, height;
    uint8_t *cells; /* 1 for ink; released by free() */
} ink_map;

/* Covers `box` and `border` pixels around it. Ink is what differs from the main colour inside the box, whether darker
 * or lighter. Rules and underlines are not ink. */
ocrprep_status ink_map_make(ocrprep_view image, const oriented_box *box, float border, ink_map *map,
                            ocrprep_error *error);

/* Whether anything is to be seen in the box: it is not all one shade. */
bool has_ink(ocrprep_view image, const oriented_box *box);

/* A cell's centre, in the frame. */
static inline ocrprep_point ink_map_place(const ink_map *map, int x, int y)
{
    return (ocrprep_point){map->left + (x + 0.5F) * map->step, map->top + (y + 0.5F) * map->step};
}

#endif
