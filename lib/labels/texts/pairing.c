/* A region gets a text only if its ink and the words account for each other. Boxes alone cannot tell: a word's box
 * may be as high as its font and overlap the next line, and a full stop that a region cuts off is narrower than any
 * tolerance would be. So each cell of ink goes to the nearest word, and a word is judged by where its ink lies. */
#include "labels/texts/pairing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "geometry/bounds_index.h"
#include "geometry/region_box.h"
#include "labels/texts/ink_map.h"

/* Lengths are in heights of the word's box, and areas in their square. A full stop's ink is about 0.008. */
#define LOST_AT_END 0.003F /* of a word's ink, past the region's ends */
#define SLIVER 0.02F       /* of the next word in the row, inside the region */
#define STRAY 0.006F       /* of ink that belongs to no word */
#define REACH 0.4F         /* how far a word of the next row may reach into the region */
/* These are shares of a word's ink. */
#define LOST_AT_SIDE 0.06F
#define INTRUDING 0.35F

#define LEAST_OVERHANG 1.5F /* pixels: glyphs are drawn on whole rows, with soft edges */
#define NO_WORD UINT32_MAX

typedef struct near_word {
    size_t index;
    oriented_box box;               /* on the page */
    bounds extent;                  /* in the region's frame */
    float inside, past_end, beside; /* its ink, in square pixels */
} near_word;

typedef struct pairing {
    ocrprep_view image;
    const page_words *words;
    bounds_index index;
    /* For one region at a time: */
    const ocrprep_region *region;
    ink_map ink;
    struct {
        near_word *items;
        size_t count, capacity;
    } near;
    struct {
        placed_word *items;
        size_t count, capacity;
    } inside;
    float stray;
} pairing;

ocrprep_status region_give_text(ocrprep_region *region, const char *text, float score, const char *origin,
                                const char *doubt, ocrprep_error *error)
{
    if (!text)
        return region->text ? OCRPREP_OK : text_replace(&region->doubt, doubt, error);
    region_clear_words(region);
    region->text_score = score;
    TRY(text_replace(&region->doubt, NULL, error));
    TRY(text_replace(&region->text, text, error));
    return text_replace(&region->text_origin, origin, error);
}

ocrprep_status region_give_doubt(ocrprep_region *region, const char *doubt, ocrprep_error *error)
{
    return region_give_text(region, NULL, NAN, NULL, doubt, error);
}

ocrprep_status page_give_doubt(ocrprep_page *page, const char *doubt, ocrprep_error *error)
{
    for (size_t i = 0; i < page->regions.count; i++)
        if (!page->regions.items[i].skipped)
            TRY(region_give_doubt(&page->regions.items[i], doubt, error));
    return page->regions.count ? page_warn(page, error, "no text was taken: %s", doubt) : OCRPREP_OK;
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
        near->index = i;
        near->box = work->words->boxes[i];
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
    float slack = fmaxf(work->words->overhang * word_height(near), LEAST_OVERHANG);
    int first = cell_index(near->extent.left - slack, ink->left, ink, ink->width);
    int last = cell_index(near->extent.right + slack, ink->left, ink, ink->width);
    int bottom = cell_index(near->extent.bottom + slack, ink->top, ink, ink->height);
    for (int y = cell_index(near->extent.top - slack, ink->top, ink, ink->height); y <= bottom; y++) {
        for (int x = first; x <= last; x++) {
            size_t cell = (size_t)y * ink->width + x;
            if (!ink->cells[cell])
                continue;
            ocrprep_point place = ink_map_place(ink, x, y);
            float rival = owners[cell] == NO_WORD ? slack / word_height(near)
                                                  : remoteness(work, &work->near.items[owners[cell]], place);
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
    *is_inside =
        work->words->has_hairlines && ink == 0 && is_in_region(work, centre) && has_ink(work->image, &near->box);
    if (near->inside == 0)
        return is_in_region(work, centre) && !*is_inside ? "word with no ink" : NULL;
    if (in_row && near->past_end <= LOST_AT_END * square && near->beside <= LOST_AT_SIDE * ink) {
        *is_inside = true;
        return NULL;
    }
    float depth = work->ink.frame.height / 2 - fmaxf(extent->top, -extent->bottom);
    bool is_minor = near->inside <= INTRUDING * ink;
    bool is_slight =
        in_row ? is_minor && near->inside <= SLIVER * square : is_minor || depth <= REACH * word_height(near);
    return is_slight ? NULL : "word cut by the box";
}

static int compare_places(const void *a, const void *b)
{
    const placed_word *first = a, *second = b;
    float gap = first->extent.left + first->extent.right - second->extent.left - second->extent.right;
    return gap != 0 ? ORDER(gap, 0) : ORDER(first->index, second->index);
}

/* Lists the words that are inside, for which there must be room. Returns a doubt, or NULL. */
static const char *judge_region(pairing *work)
{
    const near_word *words = work->near.items;
    size_t count = 0;
    float lowest = INFINITY;
    for (size_t i = 0; i < work->near.count; i++) {
        bool is_inside;
        const char *doubt = judge_word(work, &words[i], &is_inside);
        if (doubt)
            return doubt;
        if (is_inside) {
            lowest = fminf(lowest, word_height(&words[i]));
            work->inside.items[count++] = (placed_word){words[i].index, words[i].extent};
        }
    }
    work->inside.count = count;
    if (!count)
        return "no words here";
    float height = fmaxf(lowest, fminf(work->ink.frame.height, work->ink.frame.length) / 2);
    if (work->stray > STRAY * height * height)
        return "ink with no word";
    qsort(work->inside.items, count, sizeof *work->inside.items, compare_places);
    return NULL;
}

static ocrprep_status pair_region(pairing *work, ocrprep_region *region, ocrprep_error *error)
{
    oriented_box box = region_reading_box(region);
    float border = fminf(box.height, 2 * box.length) * 0.6F;
    work->region = region;
    TRY(find_near_words(work, &box, border, error));
    if (!work->near.count)
        return region_give_doubt(region, "no words here", error);
    if (!array_reserve(&work->inside.items, &work->inside.capacity, work->near.count, sizeof *work->inside.items))
        return FAIL_MEMORY(error);
    free(work->ink.cells);
    TRY(ink_map_make(work->image, &box, border, &work->ink, error));
    TRY(share_out_ink(work, error));
    const char *doubt = judge_region(work);
    if (doubt)
        return region_give_doubt(region, doubt, error);
    return work->words->join(work->words->context, work->inside.items, work->inside.count, region, error);
}

ocrprep_status pair_words(ocrprep_view image, const page_words *words, ocrprep_page *page, ocrprep_error *error)
{
    pairing work = {image, words};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < words->count && status == OCRPREP_OK; i++)
        status = bounds_index_add(&work.index, box_bounds(&words->boxes[i]), i, error);
    bounds_index_build(&work.index);
    for (size_t i = 0; i < page->regions.count && status == OCRPREP_OK; i++)
        if (!page->regions.items[i].skipped)
            status = pair_region(&work, &page->regions.items[i], error);
    bounds_index_free(&work.index);
    free(work.near.items);
    free(work.inside.items);
    free(work.ink.cells);
    return status;
}
