/* For the passes that settle the axis of a short box by the text around it. A box of a character or two cannot show
 * its own axis, and the network's direction leans to level for it. A stretch is a long side over a short one. */
#ifndef DETECT_LAYOUT_NEIGHBOURS_H
#define DETECT_LAYOUT_NEIGHBOURS_H

#include <math.h>

#include "core/memory.h"
#include "detect/layout/axis.h"
#include "detect/text_box.h"

#define BLOB_STRETCH 2.2f /* a blob is this much more slender than its box */
#define SHORT_BOX 1.8f    /* the stretch of two or three characters */
#define LINE_BOX 3.5f     /* the stretch from which on a box cannot have been mistaken for a short one */
#define NEIGHBOURHOOD 12  /* in sizes of its text */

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

/* The weight of another box as evidence about this one: more the nearer it is, and 0 if their text is of unlike size.
 */
static inline float neighbour_weight(const text_box *text, const text_box *other)
{
    float own = size_of(text), size = size_of(other) / own;
    if (other == text || is_curved(other) || size < 0.5f || size > 2)
        return 0;
    return own / (own + point_distance(text->box.centre, other->box.centre));
}

#endif
