/* The text found on a page so far, in the page's pixels and with no margin. */
#ifndef DETECT_TEXT_BOXES_H
#define DETECT_TEXT_BOXES_H

#include "core/polygon.h"
#include "detect/text/marks.h"
#include "geometry/bounds_index.h"

/* A drawn rule across a box's row, close to one of its ends. */
typedef struct wall {
    bool present;
    ocrprep_point face; /* on the side that is towards the box */
} wall;

typedef struct text_box {
    oriented_box box;
    polygon band; /* of curved text */
    float height; /* of the text; the box of a wavy line is higher */
    float score;
    float seen_at;  /* the scale of the look that found it */
    unsigned flags; /* a region's */
    float room;     /* to leave above and below a box that fits its ink, where the network's own box left that much */
    size_t line;    /* the same, and not 0, for the pieces that the network saw as one line */
    wall walls[2];  /* before it, and after it */
    ink_tones tones;
    bool follows_page;   /* its axis is that of a straight page, which is surer than its own */
    bool letters_across; /* the network sees its letters standing across its length */
    bool is_print;       /* clean ink on a plain ground, so that `tones` holds and the box fits the ink */
    bool is_flat;        /* its ink is one low piece, as that of a dashed rule is */
    bool rejected;       /* a near miss */
    bool dropped;        /* until text_boxes_sweep() removes it */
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

/* Whether the page is little more than a crop of this text. */
static inline bool text_box_fills(const text_box *text, ocrprep_view page)
{
    return text->height > page.height / 3.0f && text->box.length > page.width / 3.0f;
}

/* The room between its walls, in its frame; infinite where it has none. */
bounds text_box_cell(const text_box *text);

/* Appends a copy, which takes over the band. */
ocrprep_status text_boxes_add(text_boxes *boxes, text_box *added, ocrprep_error *error);
void text_boxes_sweep(text_boxes *boxes);
/* Indexes those that are neither rejected nor dropped, by their position in the list. */
ocrprep_status text_boxes_index(const text_boxes *boxes, bounds_index *index, ocrprep_error *error);
/* The same, of those that meet the area. */
ocrprep_status text_boxes_index_near(const text_boxes *boxes, bounds area, bounds_index *index, ocrprep_error *error);
/* Whether the point lies in an indexed box other than `own`, short of that box's top and bottom edges. */
bool text_boxes_claim(const text_boxes *boxes, const bounds_index *index, const text_box *own, ocrprep_point point);
/* Of the boxes that are not rejected. */
ocrprep_status text_boxes_heights(const text_boxes *boxes, bool print_only, height_list *heights, ocrprep_error *error);
size_t heights_below(const height_list *heights, float limit);
void text_boxes_free(text_boxes *boxes);

#endif
