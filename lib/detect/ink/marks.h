/* The separate marks of ink in a part of the page: its connected components, such as letters, accents and specks. */
#ifndef DETECT_INK_MARKS_H
#define DETECT_INK_MARKS_H

#include "core/image.h"
#include "detect/ink/tones.h"
#include "geometry/oriented_box.h"

#define PLAIN_GROUND 0.7f /* the least plainness at which marks can be trusted */

typedef struct ink_mark {
    bounds area; /* in the frame that was asked for */
    float size;  /* its pixels' area */
    bool cut;    /* it runs out of the part that was read */
    bool own;    /* it is part of the text of the box that it was read for */
} ink_mark;

typedef struct ink_marks {
    ink_mark *items; /* from left to right */
    size_t count, capacity;
    ink_tones tones;
    float plainness; /* the share of the ground that is of one tone; 0 if there is no ink */
} ink_marks;

/* Finds the marks in `extent`, which is in the coordinates of `frame`, sampling finely enough for text of this height.
 * If `tones` is NULL, they are measured on the text in `frame`, and long level strokes are left out, so that an
 * underline does not join the letters above it. `marks` may hold an earlier result, whose memory is reused. */
ocrprep_status marks_find(ocrprep_view page, const oriented_box *frame, bounds extent, float height,
                          const ink_tones *tones, ink_marks *marks, ocrprep_error *error);

/* The tones of a grey image that holds one line of text. */
ink_tones patch_tones(const ocrprep_image *image);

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
