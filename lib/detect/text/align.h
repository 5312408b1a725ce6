/* Each look knows only its own kernels, and the network's heading leans to level whichever way a short text lies. So
 * once the whole page is known, the text around them settles the axis of the boxes that are too short to show their
 * own. */
#ifndef DETECT_TEXT_ALIGN_H
#define DETECT_TEXT_ALIGN_H

#include <math.h>

#include "core/memory.h"
#include "detect/text/axis.h"
#include "detect/text/boxes.h"

#define KERNEL_STRETCH 2.2f /* a kernel is this much more slender than its box */
#define SHORT_BOX 1.8f      /* the stretch of two or three characters */
#define LINE_BOX 3.5f       /* the stretch from which on a box cannot have been mistaken for a short one */
#define NEIGHBOURHOOD 12    /* in sizes of its text */

static inline float thickness_of(const text_box *text)
{
    return MAX(MIN(text->box.length, text->box.height), 1);
}

static inline float stretch_of(const text_box *text)
{
    return MAX(text->box.length, text->box.height) / thickness_of(text);
}

/* The height of its text, as far as that can be told without knowing which way it runs. */
static inline float size_of(const text_box *text)
{
    return CLAMP(text->box.height, 1, SHORT_BOX * thickness_of(text));
}

static inline bool is_short(const text_box *text)
{
    return text->box.length < SHORT_BOX * text->box.height && stretch_of(text) < LINE_BOX;
}

static inline bounds_query neighbours_of(const bounds_index *index, const text_box *text)
{
    float reach = NEIGHBOURHOOD * size_of(text);
    ocrprep_point at = text->box.centre;
    return (bounds_query){index, {at.x - reach, at.y - reach, at.x + reach, at.y + reach}};
}

/* How much another box tells about this one: the nearer the more, and nothing if their text is of unlike size. */
static inline float say_of_neighbour(const text_box *text, const text_box *other)
{
    float own = size_of(text), size = size_of(other) / own;
    if (other == text || other->band.count > 0 || size < 0.5f || size > 2)
        return 0;
    return own / (own + point_distance(text->box.centre, other->box.centre));
}

/* Tilts each box to one of the page's directions, or to square with it. */
ocrprep_status align_tilts(text_boxes *boxes, ocrprep_error *error);
/* Then gives a quarter turn to the short boxes that lie across their text. */
ocrprep_status align_quarters(ocrprep_view page, text_boxes *boxes, ocrprep_error *error);

#endif
