#include "detect/upright.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "detect/window.h"
#include "geometry/quad.h"

#define SECTORS 360 /* into which directions are sorted for the vote */
#define ALIKE 18    /* degrees within which two regions run the same way */

/* In logits. */
#define PLAINLY_UPRIGHT 1  /* needs no second opinion from the window turned round */
#define MOST_WEIGHT 3      /* of one region in the vote */
#define UPRIGHT_PRIOR 2.4f /* for a level region; it falls to 0 for one that stands on end */
#define UNDECIDED_BELOW 1
#define MOST_CHANGE 4     /* that a second opinion is expected to make */
#define KNOWN_SCRIPT 1.0f /* the least mean, either way, of the windows of a script that the network has learnt */

#define TRIMMED 0.03f /* of a box's height, at top and bottom: the network is surer where text fills its window */

#define LEVEL 0.7f        /* a cosine: within 45 degrees */
#define LEAST_LINES 3     /* from which a mean tells an unknown script from one that is hard to make out */
#define LONGEST_COUNTED 8 /* text heights, beyond which a region weighs no more in the page's direction */

typedef struct upright_job {
    window_classifier classifier;
    ocrprep_view image;
    const ocrprep_page *page;
    float *own;      /* by region: above 0 if its own pixels read upright */
    float *a_window; /* the same for one window: the mean, where it has several */
    float *leftward; /* above 0 if its script runs from right to left */
    bool *is_unsure; /* whether it needs a second opinion */
} upright_job;

/* The middle of a region; of a curved one, the middle of its band. */
static oriented_box middle_box(const ocrprep_region *region)
{
    if (!(region->flags & REGION_CURVED) || region->outline.count < 6)
        return box_of_corners(region->points);
    const ocrprep_point *band = region->outline.items;
    size_t last = region->outline.count - 1, middle = region->outline.count / 4;
    ocrprep_point piece[4] = {band[middle - 1], band[middle + 1], band[last - middle - 1], band[last - middle + 1]};
    return box_of_corners(piece);
}

static oriented_box window_box(const ocrprep_region *region)
{
    oriented_box box = middle_box(region);
    return box_grown(&box, 0, -TRIMMED * box.height);
}

/* Looks at the region both ways up, and at a long one's ends as well as its middle. */
static ocrprep_status reconsider(const upright_job *job, size_t index, float *windows, ocrprep_error *error)
{
    const ocrprep_region *region = &job->page->regions.items[index];
    oriented_box box = window_box(region);
    float places[MOST_PLACES];
    size_t count = window_places(box, places);
    for (size_t i = 0; i < count; i++) {
        float *own = windows + 2 * i * WINDOW_SIZE, *turned = own + WINDOW_SIZE;
        TRY(window_cut(job->image, box, places[i], own, error));
        for (size_t at = 0; at < WINDOW_SIZE; at++)
            turned[at] = own[WINDOW_SIZE - 1 - at];
    }
    float logits[2 * MOST_PLACES], sum = 0;
    TRY(job->classifier.classify(job->classifier.network, windows, 2 * count, (logit_lists){{logits}}, error));
    for (size_t i = 0; i < count; i++)
        sum += (logits[2 * i] - logits[2 * i + 1]) / 2;
    /* Windows of one line err alike, so three count for less than three. */
    job->own[index] = sum / sqrtf(count);
    job->a_window[index] = sum / (float)count;
    return OCRPREP_OK;
}

static ocrprep_status judge_windows(const upright_job *job, size_t first, size_t count, float *windows,
                                    ocrprep_error *error)
{
    for (size_t i = 0; i < count; i++)
        TRY(window_cut(job->image, window_box(&job->page->regions.items[first + i]), 0.5f, windows + i * WINDOW_SIZE,
                       error));
    TRY(job->classifier.classify(job->classifier.network, windows, count,
                                 (logit_lists){{job->own + first, job->leftward + first}}, error));
    for (size_t i = first; i < first + count; i++)
        job->a_window[i] = job->own[i];
    return OCRPREP_OK;
}

static ocrprep_status reconsider_if_unsure(void *context, size_t index, ocrprep_error *error)
{
    const upright_job *job = context;
    if (!job->is_unsure[index])
        return OCRPREP_OK;
    float *windows = alloc_array(2 * MOST_PLACES * WINDOW_SIZE, sizeof *windows);
    ocrprep_status status = windows ? reconsider(job, index, windows, error) : FAIL_MEMORY(error);
    free(windows);
    return status;
}

static ocrprep_status judge_batch(void *context, size_t index, ocrprep_error *error)
{
    const upright_job *job = context;
    float *windows = alloc_array(WINDOWS_AT_ONCE * WINDOW_SIZE, sizeof *windows);
    if (!windows)
        return FAIL_MEMORY(error);
    size_t first = index * WINDOWS_AT_ONCE;
    ocrprep_status status =
        judge_windows(job, first, MIN(WINDOWS_AT_ONCE, job->page->regions.count - first), windows, error);
    free(windows);
    return status;
}

static float degrees_of(const ocrprep_region *region)
{
    ocrprep_point axis = box_of_corners(region->points).axis;
    return atan2f(axis.y, axis.x) * 180 / (float)M_PI;
}

static int sector_of(const ocrprep_region *region)
{
    return ((int)lrintf(degrees_of(region)) + SECTORS) % SECTORS;
}

void region_turn_round(ocrprep_region *region)
{
    quad_start_at(region->points, 2);
    ocrprep_point *band = region->outline.items;
    size_t half = region->flags & REGION_CURVED ? region->outline.count / 2 : 0;
    for (size_t i = 0; i < half; i++) {
        ocrprep_point top = band[i];
        band[i] = band[half + i];
        band[half + i] = top;
    }
}

/* A few regions can outvote only weak evidence; it takes a page of them to outvote a region that is fairly sure. */
static float page_weight(float votes)
{
    return CLAMP(votes, -MOST_WEIGHT, MOST_WEIGHT) + CLAMP(votes / 10, -MOST_WEIGHT, MOST_WEIGHT);
}

/* The votes of the regions that lie within ALIKE degrees of a direction, or of its opposite. */
typedef struct tally {
    float votes;   /* for reading that way */
    float windows; /* likewise, with one window of each region, so that long lines do not seem surer */
    int count;
} tally;

static tally tally_around(const tally sectors[SECTORS], int sector)
{
    tally sum = {0};
    for (int near = SECTORS + sector - ALIKE; near <= SECTORS + sector + ALIKE; near++) {
        const tally *along = &sectors[near % SECTORS], *against = &sectors[(near + SECTORS / 2) % SECTORS];
        sum.votes += along->votes - against->votes;
        sum.windows += along->windows - against->windows;
        sum.count += along->count + against->count;
    }
    return sum;
}

static bool has_vote(const ocrprep_region *region)
{
    return !region->skipped && !(region->flags & REGION_VERTICAL);
}

static float vote_of(float logit)
{
    return CLAMP(logit, -MOST_WEIGHT, MOST_WEIGHT);
}

/* Above 0 if the region is upright as it lies. On a script that it does not know, the network gives weak answers, but
 * they may all lean the same way. So their sum never turns level text over: only a clear mean does. */
static float belief_in(const ocrprep_region *region, float own, tally alike)
{
    float lean = box_of_corners(region->points).axis.x, mean = alike.windows / MAX(alike.count, 1);
    float others = alike.votes - (has_vote(region) ? vote_of(own) : 0);
    if (lean > LEVEL && mean > -KNOWN_SCRIPT) {
        others = fmaxf(others, 0);
        if (alike.count >= LEAST_LINES && others < KNOWN_SCRIPT * (alike.count - 1))
            own = fmaxf(own, -UPRIGHT_PRIOR);
    }
    return own + page_weight(others / 2 + UPRIGHT_PRIOR * lean);
}

static void count_votes(const upright_job *job, tally sectors[SECTORS])
{
    for (size_t i = 0; i < job->page->regions.count; i++) {
        const ocrprep_region *region = &job->page->regions.items[i];
        tally *sector = &sectors[sector_of(region)];
        if (has_vote(region))
            *sector = (tally){sector->votes + vote_of(job->own[i]), sector->windows + vote_of(job->a_window[i]),
                              sector->count + 1};
    }
}

/* Whether the regions that run its way would keep it upright, whatever a second opinion said. */
static bool is_upheld(const ocrprep_region *region, float own, tally alike)
{
    return alike.windows > PLAINLY_UPRIGHT * (float)alike.count &&
           belief_in(region, own - MOST_CHANGE, alike) >= UNDECIDED_BELOW;
}

/* A second opinion costs up to six windows. Among lines that are plainly upright, it would seldom change anything. */
static void mark_unsure(const upright_job *job)
{
    tally sectors[SECTORS] = {0};
    count_votes(job, sectors);
    for (size_t i = 0; i < job->page->regions.count; i++) {
        const ocrprep_region *region = &job->page->regions.items[i];
        job->is_unsure[i] =
            job->own[i] < PLAINLY_UPRIGHT && !is_upheld(region, job->own[i], tally_around(sectors, sector_of(region)));
    }
}

static void vote(const upright_job *job, ocrprep_page *page)
{
    tally sectors[SECTORS] = {0};
    count_votes(job, sectors);
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (region->flags & REGION_VERTICAL)
            continue;
        float belief = belief_in(region, job->own[i], tally_around(sectors, sector_of(region)));
        if (belief < 0)
            region_turn_round(region);
        if (fabsf(belief) < UNDECIDED_BELOW)
            region->flags |= REGION_UNDECIDED;
    }
}

/* By most of its text. Longer regions weigh more, since numbers and codes are short in any script. */
static bool runs_leftwards(const ocrprep_page *page, const float *leftward)
{
    float sum = 0;
    for (size_t i = 0; i < page->regions.count; i++) {
        oriented_box box = box_of_corners(page->regions.items[i].points);
        if (has_vote(&page->regions.items[i]))
            sum += vote_of(leftward[i]) * fminf(box.length / fmaxf(box.height, 1), LONGEST_COUNTED);
    }
    return sum > 0;
}

static ocrprep_status judge_page(const text_finder *finder, ocrprep_view image, ocrprep_page *page,
                                 ocrprep_error *error)
{
    size_t count = page->regions.count;
    float *logits = alloc_array(count, 3 * sizeof *logits);
    bool *is_unsure = alloc_array(count, sizeof *is_unsure);
    ocrprep_status status = logits && is_unsure ? OCRPREP_OK : FAIL_MEMORY(error);
    upright_job job = {finder->classifier, image, page, .is_unsure = is_unsure};
    if (status == OCRPREP_OK) {
        job.own = logits;
        job.a_window = logits + count;
        job.leftward = logits + 2 * count;
        status = parallel_for(finder->pool, (count + WINDOWS_AT_ONCE - 1) / WINDOWS_AT_ONCE, judge_batch, &job, error);
    }
    if (status == OCRPREP_OK && finder->options.upright) {
        mark_unsure(&job);
        status = parallel_for(finder->pool, count, reconsider_if_unsure, &job, error);
        if (status == OCRPREP_OK)
            vote(&job, page);
    }
    if (status == OCRPREP_OK)
        page->right_to_left = runs_leftwards(page, job.leftward);
    free(logits);
    free(is_unsure);
    return status;
}

ocrprep_status turn_upright(const text_finder *finder, ocrprep_view image, ocrprep_page *page, ocrprep_error *error)
{
    const detect_options *options = &finder->options;
    if (options->upright || (options->direction == DIRECTION_AUTO && options->order != ORDER_NONE))
        TRY(judge_page(finder, image, page, error));
    if (options->direction != DIRECTION_AUTO)
        page->right_to_left = options->direction == DIRECTION_RTL;
    for (size_t i = 0; i < page->regions.count; i++)
        page->regions.items[i].angle = degrees_of(&page->regions.items[i]);
    return OCRPREP_OK;
}
