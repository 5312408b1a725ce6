#include "detect/ink/marks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "detect/ink/patch.h"
#include "geometry/components.h"

#define SAMPLES 22     /* to the text's height */
#define ONE_TONE 0.08f /* of the way from the ground's tone to the ink's */
#define UNDERLINE 1.6f /* in text heights */
#define CRUMB_ROWS 2   /* of samples, from a ruled line */
#define LONGEST_PATCH 16384
#define BLOCK 32 /* loops of a fixed length are vectorised */

/* Pixel (x, y) of the patch covers the frame from (left + x * x_step, top + y * y_step) on. */
typedef struct ink_patch {
    ocrprep_image *image;
    float left, top, x_step, y_step;
} ink_patch;

static void count_levels(const ink_patch *patch, bounds part, int counts[256])
{
    const ocrprep_image *image = patch->image;
    int left = (int)fmaxf((part.left - patch->left) / patch->x_step, 0);
    int right = (int)fminf((part.right - patch->left) / patch->x_step + 1, image->width);
    int top = (int)fmaxf((part.top - patch->top) / patch->y_step, 0);
    int bottom = (int)fminf((part.bottom - patch->top) / patch->y_step + 1, image->height);
    /* A long line has pixels to spare. */
    int stride = 1 + (right - left) / 96;
    for (int y = top; y < bottom; y++)
        for (int x = left + y % stride; x < right; x += stride)
            counts[image_row(image, y)[x]]++;
}

static int level_at(const int counts[256], float share)
{
    int total = 0, level = 0;
    for (int i = 0; i < 256; i++)
        total += counts[i];
    for (int below = counts[0]; level < 255 && below <= share * total; below += counts[level])
        level++;
    return level;
}

static ink_tones find_tones(const int around[256], const int inside[256])
{
    int middle = level_at(around, 0.5f), darkest = level_at(inside, 0.02f), lightest = level_at(inside, 0.98f);
    if (middle - darkest > lightest - middle)
        return (ink_tones){level_at(around, 0.6f), darkest};
    return (ink_tones){level_at(around, 0.4f), lightest};
}

ink_tones patch_tones(const ocrprep_image *image)
{
    int counts[256] = {0};
    count_levels(&(ink_patch){(ocrprep_image *)image, 0, 0, 1, 1}, (bounds){0, 0, image->width, image->height}, counts);
    return find_tones(counts, counts);
}

static float find_plainness(const int counts[256], ink_tones tones)
{
    int contrast = tones.ink - tones.ground, plain = 0, ground = 0;
    for (int level = 0; level < 256; level++) {
        float towards_ink = (float)(level - tones.ground) / contrast;
        ground += towards_ink < INK_LEVEL ? counts[level] : 0;
        plain += fabsf(towards_ink) < ONE_TONE ? counts[level] : 0;
    }
    return (float)plain / MAX(ground, 1);
}

static void mask_row(const uint8_t *restrict row, int width, uint8_t flip, uint8_t level, uint8_t *restrict mask)
{
    int x = 0;
    for (; x + BLOCK <= width; x += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            mask[x + i] = (uint8_t)(row[x + i] ^ flip) > level;
    for (; x < width; x++)
        mask[x] = (uint8_t)(row[x] ^ flip) > level;
}

/* Leaves out the strokes from the length `longest` on, and notes their rows. */
static ocrprep_status find_strokes(const ink_patch *patch, ink_tones tones, float longest, span_list *strokes,
                                   bool *is_ruled, ocrprep_error *error)
{
    uint8_t flip = tones.ink < tones.ground ? 255 : 0, mask[LONGEST_PATCH];
    uint8_t level = (uint8_t)ink_threshold(tones) ^ flip;
    for (int y = 0; y < patch->image->height; y++) {
        mask_row(image_row(patch->image, y), patch->image->width, flip, level, mask);
        TRY(spans_add_row(strokes, y, mask, patch->image->width, error));
    }
    size_t kept = 0;
    for (size_t i = 0; i < strokes->count; i++) {
        if ((strokes->items[i].last - strokes->items[i].first) * patch->x_step < longest)
            strokes->items[kept++] = strokes->items[i];
        else
            is_ruled[strokes->items[i].y] = true;
    }
    strokes->count = kept;
    return OCRPREP_OK;
}

/* A ruled line leaves the crumbs of its ragged edges behind, which would pass for dashes and accents. */
static void drop_crumbs(const ink_patch *patch, const bool *is_ruled, ink_marks *marks)
{
    size_t kept = 0;
    for (size_t i = 0; i < marks->count; i++) {
        const int top = (int)rintf((marks->items[i].area.top - patch->top) / patch->y_step);
        const int bottom = (int)rintf((marks->items[i].area.bottom - patch->top) / patch->y_step) - 1;
        bool is_crumb = false;
        for (int y = MAX(bottom - CRUMB_ROWS, 0); y <= MIN(top + CRUMB_ROWS, patch->image->height - 1); y++)
            is_crumb |= is_ruled[y];
        if (!is_crumb)
            marks->items[kept++] = marks->items[i];
    }
    marks->count = kept;
}

static int compare_marks(const void *first, const void *second)
{
    const ink_mark *a = first, *b = second;
    return a->area.left != b->area.left ? ORDER(a->area.left, b->area.left) : ORDER(a->area.top, b->area.top);
}

static ocrprep_status gather_marks(const ink_patch *patch, const span_list *strokes, ink_marks *marks,
                                   ocrprep_error *error)
{
    size_t *numbers, count;
    TRY(spans_number_parts(strokes, &numbers, &count, error));
    if (!array_reserve(&marks->items, &marks->capacity, count, sizeof *marks->items)) {
        free(numbers);
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < strokes->count; i++) {
        span run = strokes->items[i];
        bounds area = {patch->left + run.first * patch->x_step, patch->top + run.y * patch->y_step,
                       patch->left + (run.last + 1) * patch->x_step, patch->top + (run.y + 1) * patch->y_step};
        if (numbers[i] == marks->count)
            marks->items[marks->count++] = (ink_mark){area};
        ink_mark *mark = &marks->items[numbers[i]];
        mark->area = bounds_union(mark->area, area);
        mark->size += (area.right - area.left) * patch->y_step;
        mark->cut |=
            run.y == 0 || run.y == patch->image->height - 1 || run.first == 0 || run.last == patch->image->width - 1;
    }
    free(numbers);
    if (marks->count > 1)
        qsort(marks->items, marks->count, sizeof *marks->items, compare_marks);
    return OCRPREP_OK;
}

ocrprep_status marks_find(ocrprep_view page, const oriented_box *frame, bounds extent, float height,
                          const ink_tones *tones, ink_marks *marks, ocrprep_error *error)
{
    *marks = (ink_marks){.items = marks->items, .capacity = marks->capacity};
    oriented_box part = box_with_extent(frame, extent);
    float step = fmaxf(height / SAMPLES, 0.8f);
    float columns = ceilf(part.length / step), rows = ceilf(part.height / step);
    if (!(columns >= 1 && columns <= LONGEST_PATCH && rows >= 1 && rows <= LONGEST_PATCH))
        return OCRPREP_OK;
    ink_patch patch = {NULL, extent.left, extent.top, part.length / columns, part.height / rows};
    TRY(patch_cut(page, &part, (int)columns, (int)rows, &patch.image, error));

    int around[256] = {0}, inside[256] = {0};
    /* With the tones known, only the frame's own row need be plain: a pale grid may run above and below it. */
    bounds own = box_extent(frame);
    count_levels(&patch, tones ? (bounds){extent.left, own.top, extent.right, own.bottom} : extent, around);
    count_levels(&patch, own, inside);
    marks->tones = tones ? *tones : find_tones(around, inside);
    span_list strokes = {0};
    bool is_ruled[LONGEST_PATCH];
    memset(is_ruled, 0, patch.image->height);
    ocrprep_status status = OCRPREP_OK;
    if (abs(marks->tones.ink - marks->tones.ground) >= FAINTEST_INK) {
        marks->plainness = find_plainness(around, marks->tones);
        status = find_strokes(&patch, marks->tones, tones ? INFINITY : UNDERLINE * height, &strokes, is_ruled, error);
    }
    if (status == OCRPREP_OK)
        status = gather_marks(&patch, &strokes, marks, error);
    drop_crumbs(&patch, is_ruled, marks);
    spans_free(&strokes);
    ocrprep_image_free(patch.image);
    return status;
}
