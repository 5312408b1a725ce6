/* A region gets a text only if its ink and the words account for each other. Boxes alone cannot tell: a PDF's word box
 * is as high as its font and overlaps the next line, and a full stop that a region cuts off is narrower than any
 * tolerance would be. So each cell of ink goes to the nearest word, and a word is judged by where its ink lies. */
#include "labels/texts/pairing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "geometry/bounds_index.h"
#include "geometry/region_box.h"
#include "labels/texts/ink_map.h"
#include "labels/words.h"

/* Lengths are in heights of the word's box, and areas in their square. A full stop's ink is about 0.008. */
#define OVERHANG 0.12F     /* how far ink may stand outside its word's box, as italics do */
#define LOST_AT_END 0.003F /* of a word's ink, past the region's ends */
#define SLIVER 0.02F       /* of the next word in the row, inside the region */
#define STRAY 0.006F       /* of ink that belongs to no word */
#define REACH 0.4F         /* how far a word of the next row may reach into the region */
#define NO_GAP 0.05F       /* a PDF parts words where the font changes, though no space stands there */
/* These are shares of a word's ink. */
#define LOST_AT_SIDE 0.06F
#define INTRUDING 0.35F

#define NO_WORD UINT32_MAX

typedef struct near_word {
    const ocrprep_region *word;
    oriented_box box;               /* on the page */
    bounds extent;                  /* in the region's frame */
    float inside, past_end, beside; /* its ink, in square pixels */
} near_word;

typedef struct pairing {
    ocrprep_view image;
    const ocrprep_page *words;
    ocrprep_point scale;
    bounds_index index;
    /* For one region at a time: */
    const ocrprep_region *region;
    ink_map ink;
    struct {
        near_word *items;
        size_t count, capacity;
    } near;
    float stray;
} pairing;

ocrprep_status region_give_text(ocrprep_region *region, const char *text, float score, const char *origin,
                                const char *doubt, ocrprep_error *error)
{
    if (!text)
        return region->text ? OCRPREP_OK : text_replace(&region->doubt, doubt, error);
    region->text_score = score;
    TRY(text_replace(&region->doubt, NULL, error));
    TRY(text_replace(&region->text, text, error));
    return text_replace(&region->text_origin, origin, error);
}

static oriented_box word_box(const pairing *work, const ocrprep_region *word)
{
    ocrprep_point corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = (ocrprep_point){word->points[i].x * work->scale.x, word->points[i].y * work->scale.y};
    return box_of_corners(corners);
}

static float word_height(const near_word *near)
{
    return fmaxf(near->extent.bottom - near->extent.top, 1);
}

static ocrprep_status find_near_words(pairing *work, const oriented_box *box, float border, ocrprep_error *error)
{
    oriented_box around = box_grown(box, border, border);
    bounds_query query = {.index = &work->index, .area = box_bounds(&around)};
    work->near.count = 0;
    for (size_t i; bounds_query_next(&query, &i);) {
        near_word *near = LIST_ADD(&work->near);
        if (!near)
            return FAIL_MEMORY(error);
        near->word = &work->words->regions.items[i];
        near->box = word_box(work, near->word);
        near->extent = box_extent_of(box, &near->box);
    }
    return OCRPREP_OK;
}

/* Outside the box, how far outside. Inside it, less than 0, and least along the middle of its row. */
static float remoteness(const pairing *work, const near_word *near, ocrprep_point place)
{
    ocrprep_point local = box_from_page(&near->box, box_to_page(&work->ink.frame, place.x, place.y));
    float outside = fmaxf(fabsf(local.x) - near->box.length / 2, fabsf(local.y) - near->box.height / 2);
    if (outside > 0)
        return outside / word_height(near);
    return fabsf(place.y - (near->extent.top + near->extent.bottom) / 2) / word_height(near) - 1;
}

static int cell_index(float position, float start, const ink_map *ink, int count)
{
    return CLAMP((position - start) / ink->step, 0, (float)count - 1);
}

static void claim_ink(const pairing *work, uint32_t index, uint32_t *owners)
{
    const ink_map *ink = &work->ink;
    const near_word *near = &work->near.items[index];
    float slack = OVERHANG * word_height(near);
    int first = cell_index(near->extent.left - slack, ink->left, ink, ink->width);
    int last = cell_index(near->extent.right + slack, ink->left, ink, ink->width);
    int bottom = cell_index(near->extent.bottom + slack, ink->top, ink, ink->height);
    for (int y = cell_index(near->extent.top - slack, ink->top, ink, ink->height); y <= bottom; y++) {
        for (int x = first; x <= last; x++) {
            size_t cell = (size_t)y * ink->width + x;
            if (!ink->cells[cell])
                continue;
            ocrprep_point place = ink_map_place(ink, x, y);
            float rival = owners[cell] == NO_WORD ? OVERHANG : remoteness(work, &work->near.items[owners[cell]], place);
            if (remoteness(work, near, place) < rival)
                owners[cell] = index;
        }
    }
}

static bool is_in_region(const pairing *work, ocrprep_point place)
{
    const oriented_box *frame = &work->ink.frame;
    const polygon *band = &work->region->outline;
    if (work->region->flags & REGION_CURVED)
        return polygon_contains(band->items, band->count, box_to_page(frame, place.x, place.y));
    return fabsf(place.x) <= frame->length / 2 && fabsf(place.y) <= frame->height / 2;
}

static ocrprep_status share_out_ink(pairing *work, ocrprep_error *error)
{
    const ink_map *ink = &work->ink;
    size_t count = (size_t)ink->width * ink->height;
    uint32_t *owners = alloc_array(count, sizeof *owners);
    if (!owners)
        return FAIL_MEMORY(error);
    memset(owners, 0xFF, count * sizeof *owners);
    for (uint32_t i = 0; i < work->near.count; i++)
        claim_ink(work, i, owners);

    work->stray = 0;
    for (size_t cell = 0; cell < count; cell++) {
        if (!ink->cells[cell])
            continue;
        ocrprep_point place = ink_map_place(ink, cell % ink->width, cell / ink->width);
        near_word *owner = owners[cell] == NO_WORD ? NULL : &work->near.items[owners[cell]];
        float area = ink->step * ink->step;
        if (is_in_region(work, place))
            *(owner ? &owner->inside : &work->stray) += area;
        else if (owner)
            *(fabsf(place.x) > ink->frame.length / 2 ? &owner->past_end : &owner->beside) += area;
    }
    free(owners);
    return OCRPREP_OK;
}

/* Returns a doubt, or NULL. */
static const char *judge_word(const pairing *work, const near_word *near, bool *is_inside)
{
    const bounds *extent = &near->extent;
    ocrprep_point centre = {(extent->left + extent->right) / 2, (extent->top + extent->bottom) / 2};
    float square = word_height(near) * word_height(near), ink = near->inside + near->past_end + near->beside;
    bool in_row =
        is_in_region(work, centre) || (!(work->region->flags & REGION_CURVED) && extent->top < 0 && extent->bottom > 0);
    *is_inside = false;
    if (near->inside == 0)
        return is_in_region(work, centre) ? "word with no ink" : NULL;
    if (in_row && near->past_end <= LOST_AT_END * square && near->beside <= LOST_AT_SIDE * ink) {
        *is_inside = true;
        return near->word->text ? NULL : near->word->doubt ? near->word->doubt : "word with no text";
    }
    float depth = work->ink.frame.height / 2 - fmaxf(extent->top, -extent->bottom);
    bool is_minor = near->inside <= INTRUDING * ink;
    bool is_slight =
        in_row ? is_minor && near->inside <= SLIVER * square : is_minor || depth <= REACH * word_height(near);
    return is_slight ? NULL : "word cut by the box";
}

static int compare_places(const void *a, const void *b)
{
    const near_word *first = a, *second = b;
    float gap = first->extent.left + first->extent.right - second->extent.left - second->extent.right;
    return gap != 0 ? ORDER(gap, 0) : ORDER(first->word, second->word);
}

/* Of words that are sorted along the region. Text that runs right to left is turned round. */
static const char *judge_order(near_word *words, size_t count)
{
    size_t backward = 0, right_to_left = 0;
    for (size_t i = 0; i < count; i++) {
        right_to_left += utf8_has_right_to_left(words[i].word->text);
        if (i == 0)
            continue;
        const bounds *before = &words[i - 1].extent, *after = &words[i].extent;
        if (before->right - after->left > fminf(before->right - before->left, after->right - after->left) / 2)
            return "words overlap";
        backward += words[i].word + 1 == words[i - 1].word;
    }
    bool is_reversed = backward && backward + 1 == count;
    if (!is_reversed)
        return right_to_left && count > 1 ? "words out of order" : NULL;
    for (size_t i = 0; i < count / 2; i++) {
        near_word held = words[i];
        words[i] = words[count - 1 - i];
        words[count - 1 - i] = held;
    }
    return right_to_left ? NULL : "words out of order";
}

/* Leaves only the words that are inside, in reading order. Returns a doubt, or NULL. */
static const char *judge_region(pairing *work)
{
    near_word *words = work->near.items;
    size_t count = 0;
    float lowest = INFINITY;
    for (size_t i = 0; i < work->near.count; i++) {
        bool is_inside;
        const char *doubt = judge_word(work, &words[i], &is_inside);
        if (doubt)
            return doubt;
        if (is_inside) {
            lowest = fminf(lowest, word_height(&words[i]));
            words[count++] = words[i];
        }
    }
    work->near.count = count;
    if (!count)
        return "no words here";
    float height = fmaxf(lowest, fminf(work->ink.frame.height, work->ink.frame.length) / 2);
    if (work->stray > STRAY * height * height)
        return "ink with no word";
    qsort(words, count, sizeof *words, compare_places);
    return judge_order(words, count);
}

static ocrprep_status join_words(const pairing *work, ocrprep_region *region, ocrprep_error *error)
{
    line_words line = {0};
    const char *origin = NULL;
    for (size_t i = 0; i < work->near.count; i++) {
        const near_word *near = &work->near.items[i];
        const char *own = near->word->text_origin ? near->word->text_origin : ORIGIN_LABELS;
        bool joins =
            i && strcmp(own, ORIGIN_PDF) == 0 && near->extent.left - near[-1].extent.right < NO_GAP * word_height(near);
        words_add(&line, joins ? "" : " ", near->word->text, near->word->text_score);
        origin = !origin || strcmp(own, ORIGIN_MODEL) == 0 ? own : origin;
    }
    ocrprep_status status = buffer_status(&line.text, error);
    if (status == OCRPREP_OK)
        status = region_give_text(region, line.text.data, words_confidence(&line), origin, "word with no text", error);
    buffer_free(&line.text);
    return status;
}

static ocrprep_status pair_region(pairing *work, ocrprep_region *region, ocrprep_error *error)
{
    oriented_box box = region_reading_box(region);
    float border = fminf(box.height, 2 * box.length) * 0.6F;
    work->region = region;
    TRY(find_near_words(work, &box, border, error));
    if (!work->near.count)
        return region_give_text(region, NULL, NAN, NULL, "no words here", error);
    free(work->ink.cells);
    TRY(ink_map_make(work->image, &box, border, &work->ink, error));
    TRY(share_out_ink(work, error));
    const char *doubt = judge_region(work);
    return doubt ? region_give_text(region, NULL, NAN, NULL, doubt, error) : join_words(work, region, error);
}

ocrprep_status pair_words(ocrprep_view image, const ocrprep_page *words, ocrprep_point scale, ocrprep_page *page,
                          ocrprep_error *error)
{
    pairing work = {image, words, scale};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < words->regions.count && status == OCRPREP_OK; i++) {
        oriented_box box = word_box(&work, &words->regions.items[i]);
        if (!words->regions.items[i].skipped)
            status = bounds_index_add(&work.index, box_bounds(&box), i, error);
    }
    bounds_index_build(&work.index);
    for (size_t i = 0; i < page->regions.count && status == OCRPREP_OK; i++)
        if (!page->regions.items[i].skipped)
            status = pair_region(&work, &page->regions.items[i], error);
    bounds_index_free(&work.index);
    free(work.near.items);
    free(work.ink.cells);
    return status;
}
