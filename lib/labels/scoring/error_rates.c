/* Labels and regions that overlap are joined into groups. The texts on each side of a group are put in reading order
 * and compared as one, so a line that was found in two halves, or that is labelled word by word, costs nothing. */
#include "labels/scoring/error_rates.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "geometry/bounds_index.h"
#include "geometry/level_boxes.h"
#include "labels/format.h"
#include "unicode/edit_distance.h"

#define SAME_PLACE 0.5 /* of the smaller one's area, which two shapes share if they hold the same text */

enum { LABELS, RESULTS, SIDES };

/* Labels and then results are numbered together as members. */
typedef struct member {
    size_t group; /* another member of its group, or itself if it stands for that */
    size_t index;
} member;

typedef struct comparison {
    const ocrprep_page *pages[SIDES];
    size_t label_count, count;
    bounds_index labels;
    member *members;
    read_box *boxes; /* room for a group */
} comparison;

bool label_is_ignored(const ocrprep_region *label)
{
    return label->skipped && (strcmp(label->skipped, SKIPPED_IGNORE) == 0 || strcmp(label->skipped, SKIPPED_TYPE) == 0);
}

static bool has_text(const ocrprep_region *region)
{
    return !region->skipped && region->text && region->text[0];
}

static size_t group_of(member *members, size_t index)
{
    while (members[index].group != index)
        index = members[index].group = members[members[index].group].group;
    return index;
}

/* Steps to the next label that lies where the shape does. `of_shape`: most of the shape itself must be on it. */
static bool next_label_at(const comparison *work, bounds_query *near, const ocrprep_point *shape, size_t count,
                          bool of_shape, size_t *index)
{
    double area = polygon_area(shape, count);
    while (bounds_query_next(near, index)) {
        size_t other_count;
        const ocrprep_point *other = region_shape(&work->pages[LABELS]->regions.items[*index], &other_count);
        double least = of_shape ? area : MIN(area, polygon_area(other, other_count));
        if (polygon_overlap(shape, count, other, other_count) > SAME_PLACE * least)
            return true;
    }
    return false;
}

/* Nobody knows the right text of a label that has none, or that is to be ignored. */
static bool is_unknown_place(const comparison *work, const ocrprep_point *shape, size_t count)
{
    bounds_query near = {.index = &work->labels, .area = polygon_bounds(shape, count)};
    bool is_unknown = false;
    for (size_t i; next_label_at(work, &near, shape, count, true, &i);) {
        if (has_text(&work->pages[LABELS]->regions.items[i]))
            return false;
        is_unknown = true;
    }
    return is_unknown;
}

static ocrprep_status find_groups(comparison *work, ocrprep_error *error)
{
    const ocrprep_region *labels = work->pages[LABELS]->regions.items;
    size_t count;
    for (size_t i = 0; i < work->count; i++)
        work->members[i] = (member){i, i};
    for (size_t i = 0; i < work->label_count; i++) {
        const ocrprep_point *shape = region_shape(&labels[i], &count);
        if (!labels[i].skipped || label_is_ignored(&labels[i]))
            TRY(bounds_index_add(&work->labels, polygon_bounds(shape, count), i, error));
    }
    bounds_index_build(&work->labels);
    for (size_t i = work->label_count; i < work->count; i++) {
        const ocrprep_region *region = &work->pages[RESULTS]->regions.items[i - work->label_count];
        const ocrprep_point *shape = region_shape(region, &count);
        bounds_query near = {.index = &work->labels, .area = polygon_bounds(shape, count)};
        for (size_t label; has_text(region) && next_label_at(work, &near, shape, count, false, &label);)
            if (has_text(&labels[label]))
                work->members[group_of(work->members, label)].group = group_of(work->members, i);
    }
    for (size_t i = 0; i < work->count; i++)
        work->members[i].group = group_of(work->members, i);
    return OCRPREP_OK;
}

static void add_result(const comparison *work, const ocrprep_region *region, buffer *text)
{
    size_t count;
    const ocrprep_point *shape = region_shape(region, &count);
    if (region->words.count == 0 && !is_unknown_place(work, shape, count))
        buffer_printf(text, "%s ", region->text);
    for (const region_word *word = region->words.items; word && word < region->words.items + region->words.count;
         word++)
        if (!is_unknown_place(work, word->points, 4))
            buffer_printf(text, "%s ", word->text);
}

static ocrprep_status join_side(const comparison *work, int side, const member *first, const member *end, buffer *text,
                                ocrprep_error *error)
{
    const ocrprep_page *page = work->pages[side];
    size_t count = 0;
    for (const member *at = first; at < end; at++) {
        size_t id = at->index - (side == RESULTS ? work->label_count : 0);
        if ((at->index >= work->label_count) == side && has_text(&page->regions.items[id]))
            work->boxes[count++] = (read_box){.id = id};
    }
    if (count > 1) {
        TRY(level_boxes(page, work->boxes, count, error));
        order_by_rows(work->boxes, count);
    }
    for (size_t i = 0; i < count; i++) {
        const ocrprep_region *region = &page->regions.items[work->boxes[i].id];
        if (side == RESULTS)
            add_result(work, region, text);
        else
            buffer_printf(text, "%s ", region->text);
    }
    return buffer_status(text, error);
}

static ocrprep_status compare_group(const comparison *work, const member *first, const member *end, text_errors sums[2],
                                    ocrprep_error *error)
{
    buffer texts[SIDES] = {0};
    ocrprep_status status = OCRPREP_OK;
    for (int side = 0; side < SIDES && status == OCRPREP_OK; side++)
        status = join_side(work, side, first, end, &texts[side], error);
    for (int ignores_case = 0; ignores_case < 2 && status == OCRPREP_OK; ignores_case++)
        status = count_text_errors(buffer_text(&texts[LABELS]), buffer_text(&texts[RESULTS]), ignores_case,
                                   &sums[ignores_case], error);
    buffer_free(&texts[LABELS]);
    buffer_free(&texts[RESULTS]);
    return status;
}

static int compare_members(const void *first, const void *second)
{
    const member *a = first, *b = second;
    return a->group != b->group ? ORDER(a->group, b->group) : ORDER(a->index, b->index);
}

static ocrprep_status compare_pages(comparison *work, text_errors sums[2], ocrprep_error *error)
{
    TRY(find_groups(work, error));
    qsort(work->members, work->count, sizeof *work->members, compare_members);
    for (const member *first = work->members, *end; first < work->members + work->count; first = end) {
        for (end = first; end < work->members + work->count && end->group == first->group;)
            end++;
        TRY(compare_group(work, first, end, sums, error));
    }
    return OCRPREP_OK;
}

ocrprep_status score_texts(ocrprep_page_score *score, ocrprep_error *error)
{
    size_t found = score->found ? score->found->regions.count : 0, labels = score->labelled->regions.count;
    for (size_t i = 0; i < found; i++)
        score->texts += has_text(&score->found->regions.items[i]);
    comparison work = {{score->labelled, score->found}, labels, labels + found};
    work.members = alloc_array(work.count, sizeof *work.members);
    work.boxes = alloc_array(work.count, sizeof *work.boxes);
    text_errors sums[2] = {0};
    ocrprep_status status = work.members && work.boxes ? compare_pages(&work, sums, error) : FAIL_MEMORY(error);
    bounds_index_free(&work.labels);
    free(work.members);
    free(work.boxes);
    score->characters = sums[0].characters;
    score->words = sums[0].words;
    for (int i = 0; i < 2; i++) {
        score->character_errors[i] = sums[i].character_errors;
        score->word_errors[i] = sums[i].word_errors;
    }
    return status;
}
