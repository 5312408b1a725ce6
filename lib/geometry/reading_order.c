/* The page is cut into bands at level gaps. A gap within two neighbouring bands is followed up and down for as long as
 * it stays open, and the boxes on each side of such a gutter are then ordered in the same way. */
#include "geometry/reading_order.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"

/* Gaps are in box heights. A narrow one may be a space between words, unless it runs down many rows. */
#define WIDE_GUTTER 1.0f
#define NARROW_GUTTER 0.05f
#define NARROW_GUTTER_ROWS 5
/* In a photograph gutters lean. One that is wider than a space may move sideways by this share of the way down. */
#define LEANING_GUTTER 0.4f
#define MOST_LEAN 0.1f

typedef struct interval {
    float from, to;
} interval;

/* Neighbouring lines' boxes overlap, but not their middle halves. */
static interval body_of(const read_box *box)
{
    return (interval){box->area.top + read_box_height(box) / 4, box->area.bottom - read_box_height(box) / 4};
}

static int compare_middles(const void *first, const void *second)
{
    const read_box *a = first, *b = second;
    int order = ORDER(read_box_middle(a), read_box_middle(b));
    return order ? order : ORDER(a->id, b->id);
}

static int compare_tops(const void *first, const void *second)
{
    const read_box *a = first, *b = second;
    return body_of(a).from != body_of(b).from ? ORDER(body_of(a).from, body_of(b).from) : ORDER(a->id, b->id);
}

static int compare_lefts(const void *first, const void *second)
{
    const read_box *a = first, *b = second;
    return a->area.left != b->area.left ? ORDER(a->area.left, b->area.left) : ORDER(a->id, b->id);
}

static int compare_sides(const void *first, const void *second)
{
    const read_box *a = first, *b = second;
    return a->is_right != b->is_right ? ORDER(a->is_right, b->is_right) : ORDER(a->id, b->id);
}

/* Rows */

/* How far apart the middles of two boxes in a row may be. Small print stands on the baseline of larger. */
static float row_reach(float height, float other_height)
{
    float lesser = MIN(height, other_height);
    return lesser / 2 + MIN(fabsf(height - other_height), lesser) / 4;
}

/* Whether box `end` lies under one of those before it, which a tall box beside both could otherwise bring into its row.
 */
static bool lies_under(const read_box *boxes, size_t first, size_t end)
{
    const read_box *box = &boxes[end];
    for (const read_box *other = boxes + first; other < box && body_of(other).to < body_of(box).from; other++) {
        float shared = MIN(box->area.right, other->area.right) - MAX(box->area.left, other->area.left);
        if (shared > MIN(read_box_height(box), read_box_height(other)) / 2)
            return true;
    }
    return false;
}

void order_by_rows(read_box *boxes, size_t count)
{
    if (count > 1)
        qsort(boxes, count, sizeof *boxes, compare_middles);
    for (size_t first = 0, end; first < count; first = end) {
        float middles = read_box_middle(&boxes[first]), heights = read_box_height(&boxes[first]);
        for (end = first + 1; end < count; end++) {
            float reach = row_reach(heights / (end - first), read_box_height(&boxes[end]));
            if (read_box_middle(&boxes[end]) - middles / (end - first) > reach || lies_under(boxes, first, end))
                break;
            middles += read_box_middle(&boxes[end]);
            heights += read_box_height(&boxes[end]);
        }
        qsort(boxes + first, end - first, sizeof *boxes, compare_lefts);
        for (size_t i = first; i < end; i++) {
            boxes[i].starts_row = i == first;
            boxes[i].starts_column = i == 0;
        }
    }
}

size_t row_end(const read_box *boxes, size_t count, size_t first)
{
    size_t end = first + 1;
    while (end < count && !boxes[end].starts_row)
        end++;
    return end;
}

/* Columns */

typedef struct page_part {
    read_box *boxes; /* sorted by their tops */
    size_t *bands;   /* where each starts, and then the end of the last */
    size_t band_count;
    gutter_test *test;
    read_box *scratch;
} page_part;

static void find_bands(page_part *part, size_t count)
{
    float bottom = -INFINITY;
    part->band_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || body_of(&part->boxes[i]).from >= bottom)
            part->bands[part->band_count++] = i;
        bottom = MAX(bottom, body_of(&part->boxes[i]).to);
        part->boxes[i].borders_gutter = false;
    }
    part->bands[part->band_count] = count;
}

static interval taken_by(const read_box *box)
{
    float clearance = NARROW_GUTTER * read_box_height(box) / 2;
    return (interval){box->area.left - clearance, box->area.right + clearance};
}

/* What is known of a gutter while it is followed. */
typedef struct trail {
    float narrowest;
    float heights;    /* summed over the boxes beside it, */
    size_t boxes[2];  /* which are so many on each side, */
    size_t beside[2]; /* and so many of which end or start near it */
} trail;

/* Narrows the gap to what this band leaves of it, and tells the band's boxes their sides. False if it leaves nothing.
 */
static bool pass_band(const page_part *part, size_t band, interval *gap, trail *seen)
{
    read_box *first = part->boxes + part->bands[band], *end = part->boxes + part->bands[band + 1], *nearest = NULL;
    for (const read_box *box = first; box < end; box++) {
        interval taken = taken_by(box);
        if (box->is_noise || taken.to <= gap->from || taken.from >= gap->to)
            continue;
        *gap = taken.from - gap->from > gap->to - taken.to ? (interval){gap->from, taken.from}
                                                           : (interval){taken.to, gap->to};
        if (gap->to <= gap->from)
            return false;
    }
    seen->narrowest = MIN(seen->narrowest, gap->to - gap->from);
    for (read_box *box = first; box < end; box++) {
        box->is_right = box->area.left + box->area.right > gap->from + gap->to;
        float distance = box->is_right ? box->area.left - gap->to : gap->from - box->area.right;
        seen->heights += read_box_height(box);
        seen->boxes[box->is_right]++;
        seen->beside[box->is_right] += distance < read_box_height(box);
        if (!box->is_right && !box->is_noise && (!nearest || box->area.right > nearest->area.right))
            nearest = box;
    }
    if (nearest)
        nearest->borders_gutter = true;
    return true;
}

/* From band `from`, which has been passed, in steps of 1 or -1. Returns the last band in which the gap is open. */
static size_t follow(const page_part *part, size_t from, int step, interval gap, trail *seen)
{
    for (size_t next; (next = from + step) < part->band_count; from = next) {
        const read_box *here = &part->boxes[part->bands[from]], *there = &part->boxes[part->bands[next]];
        if (gap.to - gap.from > LEANING_GUTTER * read_box_height(here)) {
            float slack = MOST_LEAN * fabsf(read_box_middle(there) - read_box_middle(here));
            gap = (interval){gap.from - slack, gap.to + slack};
        }
        if (!pass_band(part, next, &gap, seen))
            break;
    }
    return from;
}

/* The gap to the right of a box, in its band and the next: the lines of two columns need not be level with each other.
 */
static interval gap_after(const page_part *part, size_t band, const read_box *box)
{
    interval gap = {taken_by(box).to, INFINITY};
    const read_box *end = part->boxes + part->bands[MIN(band + 2, part->band_count)];
    for (const read_box *other = part->boxes + part->bands[band]; other < end; other++)
        if (!other->is_noise && other->area.left > box->area.right)
            gap.to = MIN(gap.to, taken_by(other).from);
    return gap;
}

static bool find_gutter(const page_part *part, size_t band, const read_box *box, gutter *found)
{
    interval gap = gap_after(part, band, box);
    trail seen = {.narrowest = INFINITY};
    if (!(gap.to > gap.from) || isinf(gap.to) || !pass_band(part, band, &gap, &seen))
        return false;
    size_t top = follow(part, band, -1, gap, &seen), bottom = follow(part, band, 1, gap, &seen);
    float width = seen.narrowest * (float)(seen.boxes[0] + seen.boxes[1]) / seen.heights;
    bool repeats = MIN(seen.beside[0], seen.beside[1]) >= NARROW_GUTTER_ROWS;
    *found =
        (gutter){part->bands[top], part->bands[bottom + 1], part->bands[band], width, repeats || width >= WIDE_GUTTER};
    return top < bottom && part->test(part->boxes, found, part->scratch);
}

static size_t count_left(const read_box *boxes, gutter strip)
{
    size_t left = 0;
    for (size_t i = strip.first; i < strip.end; i++)
        left += !boxes[i].is_right;
    return left;
}

/* Of the gutters that start in the highest band that has any, the longest; and of equal ones, that which parts the
 * boxes most evenly, which keeps the recursion shallow. */
static bool find_best_gutter(const page_part *part, gutter *best)
{
    for (size_t band = 0; band + 1 < part->band_count; band++) {
        const read_box *chosen = NULL;
        size_t best_end = 0, best_lesser = 0;
        for (const read_box *box = part->boxes + part->bands[band]; box < part->boxes + part->bands[band + 1]; box++) {
            if (box->is_noise || box->borders_gutter || !find_gutter(part, band, box, best))
                continue;
            size_t left = count_left(part->boxes, *best), lesser = MIN(left, best->end - best->first - left);
            if (lesser > 0 && (best->end > best_end || (best->end == best_end && lesser > best_lesser))) {
                chosen = box;
                best_end = best->end;
                best_lesser = lesser;
            }
        }
        if (chosen)
            return find_gutter(part, band, chosen, best); /* again, for the boxes' sides */
    }
    return false;
}

/* The parts share `bands` and `scratch`: a part is done with them before it turns to those inside it. */
static void order_part(page_part part, size_t count)
{
    for (gutter strip; count > 0; part.boxes += strip.end, count -= strip.end) {
        qsort(part.boxes, count, sizeof *part.boxes, compare_tops);
        find_bands(&part, count);
        if (!find_best_gutter(&part, &strip)) {
            order_by_rows(part.boxes, count);
            return;
        }
        size_t cuts[] = {0, strip.first, strip.first + count_left(part.boxes, strip), strip.end};
        qsort(part.boxes + strip.first, strip.end - strip.first, sizeof *part.boxes, compare_sides);
        for (int i = 0; i < 3; i++) {
            page_part inner = part;
            inner.boxes += cuts[i];
            order_part(inner, cuts[i + 1] - cuts[i]);
        }
    }
}

bool any_gutter(const read_box *boxes, gutter *strip, read_box *scratch)
{
    (void)boxes, (void)scratch;
    strip->first = strip->found_at;
    return strip->is_certain;
}

ocrprep_status order_by_columns(read_box *boxes, size_t count, gutter_test *parts_columns, ocrprep_error *error)
{
    page_part whole = {boxes, alloc_array(count + 1, sizeof(size_t)), 0, parts_columns,
                       alloc_array(count, sizeof *boxes)};
    ocrprep_status status = whole.bands && whole.scratch ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        order_part(whole, count);
    free(whole.bands);
    free(whole.scratch);
    return status;
}
