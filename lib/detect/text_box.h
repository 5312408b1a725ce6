/* A box around a line, a word or a piece of one, in the page's pixels and with no margin; and lists of them. */
#ifndef DETECT_TEXT_BOX_H
#define DETECT_TEXT_BOX_H

#include "core/polygon.h"
#include "detect/ink/tones.h"
#include "geometry/bounds_index.h"
#include "geometry/oriented_box.h"
#include "ocrprep/image.h"

typedef enum box_state {
    BOX_KEPT,
    BOX_NEAR_MISS, /* it scores too low to be kept, but may prompt a finer scale, and a pass may raise it */
    BOX_REMOVED,   /* gone at the next sweep */
} box_state;

/* A ruled line across a box's row, close to one of its ends: the side of a table's cell. */
typedef struct wall {
    bool present;
    ocrprep_point face; /* a point on the side of it that is towards the box */
} wall;

typedef struct text_box {
    oriented_box box; /* its axis runs along the text, which may still be upside down */
    polygon band;     /* around curved text: n points along the top, then n back along the bottom; else empty */
    float height;     /* of the text; the box of a wavy line is higher */
    float score;
    box_state state;
    const struct text_pass *decided_by; /* the last pass that made, accepted, rejected or removed it */
    unsigned flags;                     /* those of its region */
    float found_at;                     /* the scale at which the detector found it */

    /* What the passes have learnt. */
    bool is_level;       /* it was snapped to the page's own rows or columns, which is surer than its own slope */
    wall walls[2];       /* before it, and after it */
    struct box_ink *ink; /* its marks, which belong to the page; NULL before they are read, and once it fits them */
    ink_tones tones;
    bool is_clean;   /* separate marks on a plain ground, so that the ink tells exactly where the text ends */
    float padding;   /* pixels to leave above and below the ink besides the margin, as the network's box did */
    size_t cut_from; /* pieces cut from one detection share this id; 0 if never cut */
} text_box;

typedef struct text_boxes {
    text_box *items;
    size_t count, capacity;
} text_boxes;

typedef struct bounds_list {
    bounds *items;
    size_t count, capacity;
} bounds_list;

typedef struct height_list {
    float *items; /* rising */
    size_t count;
} height_list;

static inline bool is_kept(const text_box *text)
{
    return text->state == BOX_KEPT;
}

static inline bool is_curved(const text_box *text)
{
    return text->band.count > 0;
}

/* Whether the page is little more than a crop of this text. */
static inline bool text_box_fills(const text_box *text, ocrprep_view page)
{
    return text->height > page.height / 3.0f && text->box.length > page.width / 3.0f;
}

/* The space between its walls, in its own frame; infinite where it has none. */
bounds text_box_cell(const text_box *text);

/* Appends a copy, which takes over the band. */
ocrprep_status text_boxes_add(text_boxes *boxes, text_box *added, ocrprep_error *error);
/* Frees the removed boxes, and closes the gaps. */
void text_boxes_sweep(text_boxes *boxes);
/* Indexes the kept boxes by their positions in the list. */
ocrprep_status text_boxes_index(const text_boxes *boxes, bounds_index *index, ocrprep_error *error);
/* The same, of those that meet the area. */
ocrprep_status text_boxes_index_near(const text_boxes *boxes, bounds area, bounds_index *index, ocrprep_error *error);
/* The text heights of the kept boxes, or of the clean ones among them. The caller frees the items. */
ocrprep_status text_boxes_heights(const text_boxes *boxes, bool clean_only, height_list *heights, ocrprep_error *error);
/* How many are under the limit. */
size_t heights_below(const height_list *heights, float limit);
void text_boxes_free(text_boxes *boxes);

ocrprep_status bounds_list_add(bounds_list *list, bounds area, ocrprep_error *error);

#endif
