/* Adds boxes for lone marks in the rows of other text, such as a dash in a table's cell. The network needs strokes to
 * see text, so it misses a lone dash, colon or thin letter. Such a mark counts if it is
 * as dark as the print in its row, of that print's size, and has clear ground around it. */
#include "detect/passes/passes.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "detect/ink/marks.h"
#include "detect/ink/ruling.h"

/* In text heights. */
#define FARTHEST 24
#define READ_ABOVE 0.45f
#define CLEARANCE 0.5f
#define SPECK_SIDE 0.2f
#define DASH_SHORTEST 0.17f
#define DASH_LONGEST 1.1f
#define DASH_THICKEST 0.25f
#define LETTER_HIGHEST 1.15f
#define LETTER_INK 0.8f /* the most that the ink of a row's letters is taken to be high */
#define LETTER_OFF 0.2f /* from the middle of the row */
#define LETTER_AREA 0.03f
#define DOT_SMALLEST 0.06f
#define DOT_LARGEST 0.3f
#define COLON_LEAN 0.1f /* from one dot to the other: along the row, and across it */
#define COLON_LOWEST 0.25f
#define COLON_HIGHEST 0.65f

/* Ratios. */
#define DASH_STRETCH 1.5f  /* length over thickness */
#define DASH_FILL 0.6f     /* its ink over its bounds */
#define DASH_OFF 0.3f      /* its distance from the middle of the row, over the height of that */
#define LETTER_LOWEST 0.7f /* its height over that of the row's ink */

#define DASH_PIXELS 3.5f /* page pixels: a shorter mark has no shape to judge it by */
#define ROUNDS 4         /* of searching on from the marks that were found */
#define PLAIN 0.9f       /* the least plainness of the ground that is searched */

typedef struct row_search {
    const text_page *page;
    size_t first;      /* of the boxes to search from */
    text_boxes *found; /* by box, from that one on */
} row_search;

/* How far the row is free from the box's end, in direction 1 or -1. *blocked tells whether other print ends it. */
static float free_length(const row_search *job, const text_box *text, int direction, bool *blocked)
{
    float end = text->box.length / 2, length = FARTHEST * text->height;
    oriented_box ahead =
        box_with_extent(&text->box, (bounds){-end - length, -text->height / 4, end + length, text->height / 4});
    *blocked = false;
    size_t id;
    for (bounds_query near = boxes_near(job->page, &ahead); bounds_query_next(&near, &id);) {
        bounds other = box_extent_of(&text->box, &job->page->boxes.items[id].box);
        float start = direction > 0 ? other.left : -other.right, stop = direction > 0 ? other.right : -other.left;
        if (&job->page->boxes.items[id] != text && other.top < 0 && other.bottom > 0 && stop > end &&
            start - end < length) {
            length = start - end;
            *blocked = job->page->boxes.items[id].is_clean;
        }
    }
    ocrprep_point from = box_to_page(&text->box, direction * end, 0);
    ocrprep_point way = {direction * text->box.axis.x, direction * text->box.axis.y};
    if (way.x != 0)
        length = fminf(length, ((way.x > 0 ? job->page->pixels.width : 0) - from.x) / way.x);
    if (way.y != 0)
        length = fminf(length, ((way.y > 0 ? job->page->pixels.height : 0) - from.y) / way.y);
    return length;
}

static bool is_character(const text_box *text, const ink_mark *mark)
{
    float height = text->height, wide = mark_width(mark), high = mark_height(mark), off = fabsf(mark_centre(mark).y);
    bool is_dash = wide > fmaxf(DASH_SHORTEST * height, DASH_PIXELS) && wide < DASH_LONGEST * height &&
                   high < DASH_THICKEST * height && wide > DASH_STRETCH * high &&
                   mark->size > DASH_FILL * wide * high && off < DASH_OFF * text->box.height;
    bool is_letter = high > LETTER_LOWEST * fminf(text->box.height, LETTER_INK * height) &&
                     high < LETTER_HIGHEST * height && wide < height && off < LETTER_OFF * height &&
                     mark->size > LETTER_AREA * height * height;
    return !mark->cut && (is_dash || is_letter);
}

static bool is_dot(const text_box *text, const ink_mark *mark)
{
    float wide = mark_width(mark), high = mark_height(mark);
    return !mark->cut && fminf(wide, high) > DOT_SMALLEST * text->height &&
           fmaxf(wide, high) < DOT_LARGEST * text->height && fabsf(mark_centre(mark).y) < text->box.height / 2;
}

static bool make_colon(const text_box *text, const ink_mark *a, const ink_mark *b)
{
    float across = fabsf(mark_centre(a).x - mark_centre(b).x), down = fabsf(mark_centre(a).y - mark_centre(b).y);
    return is_dot(text, a) && is_dot(text, b) && fmaxf(a->size, b->size) < 2 * fminf(a->size, b->size) &&
           across < COLON_LEAN * text->height && down > COLON_LOWEST * text->height &&
           down < COLON_HIGHEST * text->height;
}

/* Whether nothing else is near the `count` marks from `at` on, which lie in `area`. */
static bool stands_clear(const ink_marks *marks, size_t at, size_t count, bounds area, float height)
{
    float clearance = CLEARANCE * height;
    bounds around = {area.left - 2 * clearance, area.top - clearance / 2, area.right + 2 * clearance,
                     area.bottom + clearance / 2};
    float clutter = 0;
    for (size_t i = 0; i < marks->count; i++) {
        const ink_mark *other = &marks->items[i];
        if (i >= at && i < at + count)
            continue;
        /* A table's ruled lines may come close, and together they are one mark that lies all around. */
        bool is_ruling = other->cut && mark_height(other) > height;
        if (!is_ruling && bounds_meet(around, other->area))
            return false;
        /* Among specks, one that is shaped like a dash means nothing. */
        clutter += !other->cut && fmaxf(mark_width(other), mark_height(other)) < SPECK_SIDE * height;
    }
    return clutter <= 2;
}

static ocrprep_status keep_between_walls(ocrprep_view page, text_box *text, ocrprep_error *error)
{
    row_ruling ruling = {0};
    ocrprep_status status = ruling_find(page, text, &ruling, error);
    size_t after = 0;
    while (after < ruling.lines.count && ruling.lines.items[after].left < 0)
        after++;
    text->walls[0] = text->walls[1] = (wall){0};
    *text = ruling_part(text, &ruling.lines, after);
    free(ruling.lines.items);
    return status;
}

static ocrprep_status search_side(const row_search *job, size_t index, int direction, ink_marks *marks,
                                  ocrprep_error *error)
{
    const text_box *text = &job->page->boxes.items[job->first + index];
    bool blocked;
    float length = free_length(job, text, direction, &blocked), end = text->box.length / 2;
    /* A gap between two boxes is searched from its left alone. */
    if (length < 2 * CLEARANCE * text->height || (blocked && direction < 0))
        return OCRPREP_OK;
    float half = text->box.height / 2 + READ_ABOVE * text->height;
    bounds strip = {direction > 0 ? end : -end - length, -half, direction > 0 ? end + length : -end, half};
    TRY(marks_find(job->page->pixels, &text->box, strip, text->height, &text->tones, marks, error));

    for (size_t i = 0; i < marks->count && marks->plainness > PLAIN; i++) {
        const ink_mark *mark = &marks->items[i];
        bool is_colon = i + 1 < marks->count && make_colon(text, mark, mark + 1);
        bounds area = is_colon ? bounds_union(mark->area, mark[1].area) : mark->area;
        if (!(is_colon || is_character(text, mark)) || !stands_clear(marks, i, 1 + is_colon, area, text->height))
            continue;
        text_box lone = *text;
        bounds row = {area.left, -text->box.height / 2, area.right, text->box.height / 2};
        lone.box = box_with_extent(&text->box, bounds_union(row, area));
        lone.cut_from = 0;
        lone.score = INK_SCORE;
        lone.state = INK_SCORE < job->page->options->min_score ? BOX_NEAR_MISS : BOX_KEPT;
        lone.decided_by = NULL;
        if (is_in_other_box(job->page, NULL, lone.box.centre))
            continue;
        TRY(keep_between_walls(job->page->pixels, &lone, error));
        TRY(text_boxes_add(&job->found[index], &lone, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status search_row(void *context, size_t index, ocrprep_error *error)
{
    const row_search *job = context;
    const text_box *text = &job->page->boxes.items[job->first + index];
    if (!text->is_clean || !is_kept(text))
        return OCRPREP_OK;
    ink_marks marks = {0};
    ocrprep_status status = search_side(job, index, 1, &marks, error);
    if (status == OCRPREP_OK)
        status = search_side(job, index, -1, &marks, error);
    free(marks.items);
    return status;
}

/* Two searches may meet the same mark. */
static ocrprep_status remove_repeats(text_boxes *boxes, size_t first_lone, bounds_index *index, ocrprep_error *error)
{
    index->count = 0;
    for (size_t i = first_lone; i < boxes->count; i++)
        TRY(bounds_index_add(index, box_bounds(&boxes->items[i].box), i, error));
    bounds_index_build(index);
    for (size_t i = first_lone, id; i < boxes->count; i++) {
        text_box *lone = &boxes->items[i];
        for (bounds_query near = {index, box_bounds(&lone->box)}; bounds_query_next(&near, &id);)
            if (id < i && box_contains(&boxes->items[id].box, lone->box.centre))
                lone->state = BOX_REMOVED;
    }
    return OCRPREP_OK;
}

/* Searches the rows of the boxes from `first` on. */
static ocrprep_status search_rows(text_page *page, size_t first, ocrprep_error *error)
{
    text_boxes *boxes = &page->boxes;
    size_t count = boxes->count - first;
    row_search job = {page, first, .found = alloc_zeroed(count, sizeof *job.found)};
    if (!job.found)
        return FAIL_MEMORY(error);
    ocrprep_status status = text_boxes_index(boxes, &page->index, error);
    if (status == OCRPREP_OK)
        status = parallel_for(page->pool, count, search_row, &job, error);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < job.found[i].count && status == OCRPREP_OK; j++)
            status = text_boxes_add(boxes, &job.found[i].items[j], error);
        text_boxes_free(&job.found[i]);
    }
    if (status == OCRPREP_OK)
        status = remove_repeats(boxes, first + count, &page->index, error);
    free(job.found);
    return status;
}

ocrprep_status add_lone_marks(text_page *page, ocrprep_error *error)
{
    /* A row of empty cells may be longer than one search, so the next goes on from the marks that were found. */
    for (size_t round = 0, first = 0; round < ROUNDS && first < page->boxes.count; round++) {
        size_t searched = page->boxes.count;
        TRY(search_rows(page, first, error));
        first = searched;
    }
    return OCRPREP_OK;
}
