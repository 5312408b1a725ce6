/* Suzuki and Abe's borders, followed from span to span instead of from pixel to pixel. Each end of a span lies on
 * exactly one border, which runs down the left ends and up the right ends. */
#include "geometry/contours.h"

#include "core/error.h"
#include "core/memory.h"

#include <stdlib.h>

#define NO_SPAN UINT32_MAX

typedef enum side { LEFT, RIGHT } side;
typedef enum end_state { UNSEEN, FACES_OUTSIDE, FACES_HOLE } end_state;

typedef struct span_end {
    uint32_t next; /* the span that the border meets next: the leftmost touching below, or the rightmost above */
    end_state state;
} span_end;

typedef struct tracer {
    const span *spans;
    size_t count;
    span_end (*ends)[2];
    polygon path;
    int x, y;             /* where the path is */
    int step_x, step_y;   /* the direction in which it got there */
    int first_x, first_y; /* the direction in which it left its start */
    bool failed;
} tracer;

static void link_spans(tracer *walk)
{
    const span *spans = walk->spans;
    size_t above = 0;
    for (size_t i = 0; i < walk->count; i++) {
        span own = spans[i];
        walk->ends[i][LEFT] = walk->ends[i][RIGHT] = (span_end){NO_SPAN, UNSEEN};
        while (spans[above].y < own.y - 1 || (spans[above].y < own.y && spans[above].last < own.first - 1))
            above++;
        for (size_t j = above; spans[j].y < own.y && spans[j].first - 1 <= own.last; j++) {
            walk->ends[i][RIGHT].next = j;
            if (walk->ends[j][LEFT].next == NO_SPAN)
                walk->ends[j][LEFT].next = i;
        }
    }
}

/* Goes straight on to (x, y), and records the point that it leaves if the path turns there. */
static void move_to(tracer *walk, int x, int y)
{
    int step_x = (x > walk->x) - (x < walk->x), step_y = y - walk->y;
    if (step_x == 0 && step_y == 0)
        return;
    if (step_x != walk->step_x || step_y != walk->step_y) {
        if (walk->path.count == 0) {
            walk->first_x = step_x;
            walk->first_y = step_y;
        }
        walk->failed |= polygon_add(&walk->path, (ocrprep_point){walk->x, walk->y}, NULL) != OCRPREP_OK;
    }
    walk->x = x;
    walk->y = y;
    walk->step_x = step_x;
    walk->step_y = step_y;
}

static int end_x(span own, side end)
{
    return end == LEFT ? own.first : own.last;
}

/* Follows the border from one end to the next. A right end is a left end seen upside down. */
static void follow(tracer *walk, size_t *at, side *end)
{
    span own = walk->spans[*at];
    side other = *end == LEFT ? RIGHT : LEFT;
    int inward = *end == LEFT ? 1 : -1, from = end_x(own, *end);
    size_t next = walk->ends[*at][*end].next;
    if (next == NO_SPAN) { /* round the span's free side */
        move_to(walk, end_x(own, other), own.y);
        *end = other;
        return;
    }
    span met = walk->spans[next];
    int to = end_x(met, *end);
    if ((to - from) * inward >= 0) { /* it starts further in */
        if (to != from)
            move_to(walk, to - inward, own.y);
        move_to(walk, to, met.y);
        *at = next;
        return;
    }
    move_to(walk, from - inward, met.y);
    size_t beside = *at - inward;
    if (beside < walk->count && walk->spans[beside].y == own.y) {
        int facing = end_x(walk->spans[beside], other);
        if ((to - facing) * inward <= 1) { /* it bridges the gap to the span beside this one */
            move_to(walk, facing + inward, met.y);
            move_to(walk, facing, own.y);
            *at = beside;
            *end = other;
            return;
        }
    }
    move_to(walk, to, met.y);
    *at = next;
}

/* Leaves the border in walk->path, and returns how many points at its front are not corners: 0 or 1. */
static size_t trace(tracer *walk, size_t start, side start_end, end_state state)
{
    walk->path.count = 0;
    walk->x = end_x(walk->spans[start], start_end);
    walk->y = walk->spans[start].y;
    walk->step_x = walk->step_y = 0;
    size_t at = start;
    side end = start_end;
    do {
        walk->ends[at][end].state = state;
        follow(walk, &at, &end);
    } while (at != start || end != start_end);

    if (walk->path.count > 0)
        return walk->step_x == walk->first_x && walk->step_y == walk->first_y;
    walk->failed |= polygon_add(&walk->path, (ocrprep_point){walk->x, walk->y}, NULL) != OCRPREP_OK;
    return 0;
}

/* A border is first met at a left end if it is an outer one, and at a right end if it is a hole's. */
static end_state new_border_state(const tracer *walk, size_t at, side end)
{
    if (end == RIGHT)
        return FACES_HOLE;
    bool first_of_row = at == 0 || walk->spans[at - 1].y != walk->spans[at].y;
    return first_of_row ? FACES_OUTSIDE : walk->ends[at - 1][RIGHT].state;
}

static ocrprep_status trace_all(tracer *walk, contour_choice choice, contour_sink *sink, void *context,
                                ocrprep_error *error)
{
    for (size_t at = 0; at < walk->count; at++)
        for (side end = LEFT; end <= RIGHT; end++) {
            if (walk->ends[at][end].state != UNSEEN)
                continue;
            end_state state = new_border_state(walk, at, end);
            size_t skipped = trace(walk, at, end, state);
            if (walk->failed)
                return FAIL_MEMORY(error);
            if (choice == CONTOURS_ALL || state == FACES_OUTSIDE)
                TRY(sink(context, walk->path.items + skipped, walk->path.count - skipped, error));
        }
    return OCRPREP_OK;
}

ocrprep_status contours_trace(const span_list *mask, contour_choice choice, contour_sink *sink, void *context,
                              ocrprep_error *error)
{
    if (mask->count >= NO_SPAN)
        return FAIL(error, OCRPREP_TOO_LARGE, "the mask has %zu spans; the limit is %u", mask->count, NO_SPAN - 1);
    tracer walk = {mask->items, mask->count, alloc_array(mask->count, sizeof *walk.ends)};
    if (!walk.ends)
        return FAIL_MEMORY(error);
    link_spans(&walk);
    ocrprep_status status = trace_all(&walk, choice, sink, context, error);
    polygon_free(&walk.path);
    free(walk.ends);
    return status;
}
