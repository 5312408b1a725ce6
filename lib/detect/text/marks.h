/* The separate marks of ink in a part of the page: letters, accents, rules, specks. */
#ifndef DETECT_TEXT_MARKS_H
#define DETECT_TEXT_MARKS_H

#include "core/image.h"
#include "geometry/oriented_box.h"

/* Grey levels. Ink may be the lighter one. */
typedef struct ink_tones {
    int ground, ink;
} ink_tones;

typedef struct ink_mark {
    bounds area; /* in the frame that was asked for */
    float size;  /* its pixels' area */
    float rim;   /* the length, across the frame, of the edges that face along it: more for more strokes */
    bool cut;    /* it runs out of the part that was read */
} ink_mark;

typedef struct ink_marks {
    ink_mark *items; /* from left to right */
    size_t count, capacity;
    ink_tones tones;
    float plainness; /* the share of the ground that is of one tone; 0 if there is no ink */
} ink_marks;

/* Reads `extent` of the frame, finely enough for text of this height. Without `tones`, the frame's own box holds
 * text: it gives the tones, and long level strokes are left out, so that an underline does not join its letters. */
ocrprep_status marks_find(ocrprep_view page, const oriented_box *frame, bounds extent, float height,
                          const ink_tones *tones, ink_marks *marks, ocrprep_error *error);

/* The slope, v over u, of the line on which most of the chosen marks stand; 0 if they stand on none. */
float marks_slope(const ink_marks *marks, const bool *chosen, float height);

static inline float mark_width(const ink_mark *mark)
{
    return mark->area.right - mark->area.left;
}

static inline float mark_height(const ink_mark *mark)
{
    return mark->area.bottom - mark->area.top;
}

static inline ocrprep_point mark_centre(const ink_mark *mark)
{
    return (ocrprep_point){(mark->area.left + mark->area.right) / 2, (mark->area.top + mark->area.bottom) / 2};
}

#endif
