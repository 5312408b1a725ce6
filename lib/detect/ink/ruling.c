/* A grid may be far paler than its text, and is broken up once underlines are taken out of the ink. So ruled lines are
 * traced on the page itself: a thin ridge of any tone that goes straight on where the stroke of a letter would end. */
#include "detect/ink/ruling.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"

/* In text heights. */
#define WALL_REACH 1.5f /* beyond a box's ends, up to which it is searched */
#define SEED_AT 0.4f    /* from the middle of the row, where few letters reach */
#define HALF_WIDTH 0.15f
#define LEAST_REACH 0.5f /* from the middle of the row, on each side */
#define MOST_REACH 1.6f
#define LEAST_LENGTH 2.0f /* unless both ends meet a ruled line that runs along the row */
#define CROSSBAR 1.2f
#define BODY 0.25f          /* above and below the middle of the row */
#define LEAST_PADDING 0.15f /* on both sides together */

#define LEAST_CONTRAST 18 /* grey levels: a grid may be paler than the faintest text */
#define SLACK 2           /* pixels by which a ruled line may stray within its row */
#define DRIFT 0.07f       /* the slope that a ruled line may have against its row */
#define CLEAR_SHARE 0.75f /* of a ruled line's length, along which there is ground on both sides */

typedef struct row_view {
    ocrprep_view page;
    oriented_box frame;
    float height;
} row_view;

/* A thin stroke across the row, at one v. Lengths are in pixels. */
typedef struct ridge {
    float u, width;
    int sign;          /* 1 if it is lighter than its ground, or -1 */
    int ground, level; /* grey; the level lies between the stroke and its ground */
} ridge;

typedef struct ridge_path {
    float reach;
    int steps, clear_steps;
    bool meets_bar;
} ridge_path;

static inline int grey_at(const row_view *row, float u, float v)
{
    return page_grey(row->page, box_to_page(&row->frame, u, v));
}

static bool is_inked(const row_view *row, const ridge *stroke, float u, float v)
{
    /* A letter that touches the page's edge does not go on beyond it. */
    ocrprep_point at = box_to_page(&row->frame, u, v);
    bool on_page = at.x >= 0 && at.y >= 0 && at.x < row->page.width && at.y < row->page.height;
    return on_page && stroke->sign * (page_grey(row->page, at) - stroke->level) > 0;
}

static bool find_ridge(const row_view *row, float u, float v, ridge *found)
{
    float side = ceilf(HALF_WIDTH * row->height) + 1;
    int own = grey_at(row, u, v), left = grey_at(row, u - side, v);
    if (abs(own - left) < LEAST_CONTRAST)
        return false;
    int right = grey_at(row, u + side, v), contrast = MIN(abs(own - left), abs(own - right));
    if (contrast < LEAST_CONTRAST || (own > left) != (own > right))
        return false;
    found->sign = own > left ? 1 : -1;
    /* Where a hairline falls between two pixels, each has half of its contrast. */
    found->level = own - found->sign * contrast * 3 / 5;
    int before = 0, after = 0;
    while (before < side && is_inked(row, found, u - before - 1, v))
        before++;
    while (after < side && is_inked(row, found, u + after + 1, v))
        after++;
    found->u = u + (after - before) / 2.0f;
    found->width = before + after + 1;
    found->ground = (left + right) / 2;
    return found->width <= side;
}

static bool is_on_bar(const row_view *row, const ridge *stroke, float u, float v, int way)
{
    for (int step = 1; step < CROSSBAR * row->height; step++) {
        float along = u + way * step;
        if (!is_inked(row, stroke, along, v) && !is_inked(row, stroke, along, v - 1) &&
            !is_inked(row, stroke, along, v + 1))
            return false;
    }
    return true;
}

/* From the middle of the row, upwards (-1) or downwards (1). */
static ridge_path follow(const row_view *row, const ridge *stroke, int way)
{
    ridge_path path = {0};
    float u = stroke->u, side = stroke->width / 2 + 1.5f;
    for (; path.steps < MOST_REACH * row->height; path.steps++) {
        float v = way * path.steps;
        if (!is_inked(row, stroke, u, v))
            u += is_inked(row, stroke, u - 0.7f, v) ? -0.7f : 0.7f;
        if (!is_inked(row, stroke, u, v) || fabsf(u - stroke->u) > 1.5f + DRIFT * path.steps)
            break;
        bool is_clear = !is_inked(row, stroke, u - side, v) && !is_inked(row, stroke, u + side, v);
        path.clear_steps += is_clear;
        if (!is_clear && !path.meets_bar && path.steps > SEED_AT * row->height)
            path.meets_bar = is_on_bar(row, stroke, u, v, -1) || is_on_bar(row, stroke, u, v, 1);
    }
    path.reach = path.steps / row->height;
    return path;
}

/* The pixels of bare ground from the stroke's soft edge to the nearest letter on one side, up to LEAST_PADDING. */
static int padding(const row_view *row, const ridge *stroke, int way)
{
    int body = (int)(BODY * row->height), bare = 0;
    int ink_from = MAX(STRONG_INK, abs(stroke->level - stroke->ground));
    for (; bare < LEAST_PADDING * row->height; bare++)
        for (int v = -body; v <= body; v++)
            if (abs(grey_at(row, stroke->u + way * (stroke->width / 2 + 1.5f + bare), v) - stroke->ground) > ink_from)
                return bare;
    return bare;
}

/* A scanner's streak or a notebook's margin goes through a word, where a table leaves room. */
static bool has_room(const row_view *row, const ridge *stroke)
{
    return padding(row, stroke, -1) + padding(row, stroke, 1) >= fmaxf(LEAST_PADDING * row->height - 2, 2);
}

static bool passes(const row_view *row, const ridge *stroke, float v)
{
    for (int aside = -SLACK; aside <= SLACK; aside++)
        if (is_inked(row, stroke, stroke->u + aside, v))
            return true;
    return false;
}

static bool is_ruled_line(const row_view *row, const ridge *stroke)
{
    /* Nearly every ridge is the stem of a letter, which this tells at little cost. */
    float reach = LEAST_REACH * row->height - 1;
    if (!passes(row, stroke, reach) || !passes(row, stroke, -reach))
        return false;
    ridge_path up = follow(row, stroke, -1), down = follow(row, stroke, 1);
    return fminf(up.reach, down.reach) >= LEAST_REACH &&
           (up.reach + down.reach >= LEAST_LENGTH || (up.meets_bar && down.meets_bar)) &&
           up.clear_steps + down.clear_steps >= CLEAR_SHARE * (up.steps + down.steps);
}

/* A ruled line can start only where the tone differs from that of the pixel before. */
static bool starts_ruled_line(const row_view *row, float u, float v, int *before, ridge *found)
{
    int grey = grey_at(row, u, v), change = abs(grey - *before);
    *before = grey;
    return change >= LEAST_CONTRAST / 3 && find_ridge(row, u, v, found) && is_ruled_line(row, found);
}

ocrprep_status ruling_find(ocrprep_view page, const text_box *text, row_ruling *ruling, ocrprep_error *error)
{
    float right = text->box.length / 2 + WALL_REACH * text->height, left = -right;
    const row_view row = {page, text->box, text->height};
    float seed = SEED_AT * text->height;
    int above = 0, below = 0;
    for (int step = 0; step < right - left; step++) {
        ridge stroke;
        /* On one side, an underline or a tail may hide it. */
        if (!starts_ruled_line(&row, left + step, -seed, &above, &stroke) &&
            !starts_ruled_line(&row, left + step, seed, &below, &stroke))
            continue;
        /* Half a pixel more holds its soft edges. */
        bounds line = {stroke.u - stroke.width / 2 - 0.5f, -seed, stroke.u + stroke.width / 2 + 0.5f, seed};
        if (has_room(&row, &stroke))
            TRY(bounds_list_add(&ruling->lines, line, error));
        else
            ruling->through_words++;
        step = (int)ceilf(line.right - left);
    }
    return OCRPREP_OK;
}

text_box ruling_part(const text_box *whole, const bounds_list *ruling, size_t next)
{
    const bounds *before = next > 0 ? &ruling->items[next - 1] : NULL;
    const bounds *after = next < ruling->count ? &ruling->items[next] : NULL;
    text_box part = *whole;
    bounds extent = box_extent(&whole->box);
    if (before) {
        extent.left = fmaxf(extent.left, before->right);
        part.walls[0] = (wall){true, box_to_page(&whole->box, before->right, 0)};
    }
    if (after) {
        extent.right = fminf(extent.right, after->left);
        part.walls[1] = (wall){true, box_to_page(&whole->box, after->left, 0)};
    }
    part.box = box_with_extent(&whole->box, extent);
    return part;
}
