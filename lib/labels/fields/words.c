#include "labels/fields/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "geometry/measure.h"
#include "labels/fields/origin.h"
#include "labels/label_file.h"
#include "unicode/bidi.h"

/* A box this many times as high as it is wide may hold a column or a turned line. */
#define TALL 1.8F

/* Scripts that put no spaces between words, though OCR programs report them in words. */
static const struct unspaced_script {
    int32_t first, last;
    bool has_columns;
    float widest_gap; /* that is not a space, as a share of the line's thickness */
} unspaced_scripts[] = {
    {0x0E00, 0x109F, false, 0.25F}, /* Thai, Lao, Tibetan, Myanmar */
    {0x1780, 0x17FF, false, 0.25F}, /* Khmer */
    {0x2E80, 0x312F, true, 0.8F},   /* Chinese and Japanese: radicals, punctuation, kana */
    {0x3190, 0x9FFF, true, 0.8F},   {0xF900, 0xFAFF, true, 0.8F}, {0xFF01, 0xFF9F, true, 0.8F}, /* full-width forms */
    {0x20000, 0x3FFFF, true, 0.8F},
};

static const struct unspaced_script *unspaced_script_of(int32_t character)
{
    for (size_t i = 0; i < COUNT_OF(unspaced_scripts); i++)
        if (character >= unspaced_scripts[i].first && character <= unspaced_scripts[i].last)
            return &unspaced_scripts[i];
    return NULL;
}

static bounds bounds_of(const polygon *shape)
{
    return polygon_bounds(shape->items, shape->count);
}

static ocrprep_point middle_of(const polygon *shape)
{
    bounds box = bounds_of(shape);
    return (ocrprep_point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

ocrprep_status words_add(line_words *words, word_joint joint, const char *text, double confidence, line_word **word,
                         ocrprep_error *error)
{
    *word = LIST_ADD(words);
    if (!*word)
        return FAIL_MEMORY(error);
    **word = (line_word){joint, .confidence = confidence, .angle = NAN};
    buffer_add_text(&(*word)->text, text ? text : "");
    return buffer_status(&(*word)->text, error);
}

void words_free(line_words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        buffer_free(&words->items[i].text);
        polygon_free(&words->items[i].outline);
    }
    free(words->items);
    *words = (line_words){0};
}

static bool has_space_between(const line_word *before, const line_word *word, float thickness)
{
    const char *start = word->text.data;
    int32_t last = 0;
    for (const char *at = before->text.data; *at;)
        last = utf8_next(&at);
    const struct unspaced_script *script = unspaced_script_of(utf8_next(&start));
    if (!script || !unspaced_script_of(last))
        return true;
    if (!before->outline.count || !word->outline.count)
        return false;
    bounds a = bounds_of(&before->outline), b = bounds_of(&word->outline);
    float gap = fmaxf(fmaxf(b.left - a.right, a.left - b.right), fmaxf(b.top - a.bottom, a.top - b.bottom));
    return gap > script->widest_gap * thickness;
}

double words_confidence(const line_words *words)
{
    double sum = 0;
    size_t count = 0;
    for (size_t at = 0; at < words->count; at++) {
        const line_word *word = &words->items[at];
        bool counts = word->text.size && !isnan(word->confidence);
        sum += counts ? word->confidence : 0;
        count += counts;
    }
    return count ? sum / count : NAN;
}

/* A line with no shape of its own gets the box around its words. */
static ocrprep_status enclose_words(const line_words *words, ocrprep_region *line, ocrprep_error *error)
{
    bounds box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < words->count && !line->outline.count; i++)
        if (words->items[i].outline.count)
            box = bounds_union(box, bounds_of(&words->items[i].outline));
    return isfinite(box.left) ? label_set_box(&line->outline, box.left, box.top, box.right, box.bottom, error)
                              : OCRPREP_OK;
}

ocrprep_status words_give_text(const line_words *words, ocrprep_region *line, ocrprep_error *error)
{
    TRY(enclose_words(words, line, error));
    bounds box = bounds_of(&line->outline);
    float thickness = fminf(box.right - box.left, box.bottom - box.top);
    buffer text = {0};
    const line_word *before = NULL;
    word_joint joint = JOINT_NONE;
    for (size_t i = 0; i < words->count; i++) {
        const line_word *word = &words->items[i];
        joint = MAX(joint, word->joint);
        if (!word->text.size)
            continue;
        if (before && (joint == JOINT_SPACE || (joint == JOINT_UNSTATED && has_space_between(before, word, thickness))))
            buffer_add_char(&text, ' ');
        buffer_add_text(&text, word->text.data);
        before = word;
        joint = JOINT_NONE;
    }
    ocrprep_status status =
        text.failed ? FAIL_MEMORY(error) : label_set_read_text(line, text.data, words_confidence(words), error);
    buffer_free(&text);
    return status;
}

bool words_match(const line_words *words, const char *text)
{
    for (size_t i = 0; i < words->count; i++) {
        for (const char *at = buffer_text(&words->items[i].text); *(at = skip_space(at)); at++, text++)
            if (*(text = skip_space(text)) != *at)
                return false;
    }
    return !*skip_space(text);
}

bool region_has_words(const ocrprep_region *region)
{
    const char *rest = region->text ? region->text : "";
    for (size_t i = 0; i < region->words.count; i++) {
        const char *word = region->words.items[i].text;
        rest += i > 0 && *rest == ' ';
        if (!word || !*word || strncmp(rest, word, strlen(word)) != 0)
            return false;
        rest += strlen(word);
    }
    return region->words.count > 0 && !*rest;
}

static bool is_written_in_columns(const char *text)
{
    size_t length = 0, upright = 0;
    for (; text && *text; length++) {
        const struct unspaced_script *script = unspaced_script_of(utf8_next(&text));
        upright += script && script->has_columns;
    }
    return upright >= 2 && 2 * upright >= length;
}

/* A tall box whose label gives it no turn may hold a column of upright characters. */
static void find_column(ocrprep_region *line)
{
    bounds box = bounds_of(&line->outline), base = bounds_of(&line->baseline);
    bool is_turned = fabsf(remainderf(line->angle, 180)) > 45 || base.bottom - base.top > base.right - base.left;
    if (is_turned || box.bottom - box.top < TALL * (box.right - box.left)) {
        line->flags &= ~REGION_VERTICAL;
    } else if ((line->flags & REGION_VERTICAL) || is_written_in_columns(line->text)) {
        line->flags |= REGION_VERTICAL;
        line->angle = NAN;
    }
}

/* Tesseract's ALTO and TSV give no other sign of a turned line than the way in which its words follow each other. Right
 * to left scripts are left alone, since programs list their words in either order. */
static void find_turn(const line_words *words, ocrprep_region *line, label_note *note)
{
    if (words->count < 2 || !line->text || line->baseline.count || (line->flags & REGION_VERTICAL) ||
        fabsf(line->angle) > 0 || bidi_has_right_to_left(line->text))
        return;
    const polygon *first = &words->items[0].outline, *last = &words->items[words->count - 1].outline;
    ocrprep_point way = direction_between(middle_of(first), middle_of(last));
    bounds box = bounds_of(&line->outline);
    float width = box.right - box.left, height = box.bottom - box.top;
    bool is_sideways = height >= TALL * width && fabsf(way.y) > 2 * fabsf(way.x);
    bool is_upside_down = width >= TALL * height && -way.x > 2 * fabsf(way.y) && !is_written_in_columns(line->text);
    for (size_t i = 1; i < words->count; i++)
        is_upside_down &= middle_of(&words->items[i].outline).x < middle_of(&words->items[i - 1].outline).x;
    if (first->count && last->count && (is_sideways || is_upside_down)) {
        line->angle = is_upside_down ? 180 : copysignf(90, way.y);
        note->any_corner = true;
    }
}

/* People draw the baseline of Arabic or Hebrew from either end. The writing stands on it, so if most of the outline is
 * above a baseline that runs to the left, the line is not upside down. */
static void mend_baseline(ocrprep_region *line)
{
    polygon *base = &line->baseline;
    if (base->count >= 2 && base->items[0].x > base->items[base->count - 1].x && line->text &&
        bidi_has_right_to_left(line->text) && middle_of(&line->outline).y < middle_of(base).y)
        polygon_reverse(base->items, base->count);
}

/* A lone word with its line's box, or with spaces in it, only repeats the line. */
static bool repeats_line(const line_word *word, const ocrprep_region *line)
{
    bounds a = bounds_of(&word->outline), b = bounds_of(&line->outline);
    float difference = fmaxf(fmaxf(fabsf(a.left - b.left), fabsf(a.right - b.right)),
                             fmaxf(fabsf(a.top - b.top), fabsf(a.bottom - b.bottom)));
    return difference <= 1 || strchr(word->text.data, ' ');
}

static ocrprep_status keep_words(line_words *words, ocrprep_region *line, ocrprep_error *error)
{
    for (size_t at = 0; at < words->count; at++) {
        line_word *word = &words->items[at];
        if (!word->text.size)
            continue;
        if (word->outline.count < 4 || (words->count == 1 && repeats_line(word, line)))
            break;
        bounds box = bounds_of(&word->outline);
        if (word->outline.count > 4)
            TRY(label_set_box(&word->outline, box.left, box.top, box.right, box.bottom, error));
        region_word *kept = LIST_ADD(&line->words);
        if (!kept)
            return FAIL_MEMORY(error);
        memcpy(kept->points, word->outline.items, sizeof kept->points);
        kept->text_score = isnan(line->text_score + word->confidence) ? NAN : CLAMP(word->confidence, 0, 1);
        TRY(text_replace(&kept->text, word->text.data, error));
        show_soft_hyphens(kept->text);
    }
    if (!region_has_words(line))
        region_clear_words(line);
    return OCRPREP_OK;
}

/* Where a person has corrected the line's text and not its words, those are still the machine's. */
static ocrprep_status inherit_origin(const ocrprep_region *line, bool is_same_text, ocrprep_region *word,
                                     ocrprep_error *error)
{
    if (!word->text || !(is_same_text || origin_is_guess(region_origin(line))))
        return OCRPREP_OK;
    if (isnan(line->text_score) && !origin_is_guess(region_origin(line)))
        word->text_score = NAN;
    return text_replace(&word->text_origin, region_origin(line), error);
}

static ocrprep_status add_word_regions(line_words *words, const ocrprep_region *line, label_note note, label_item *item,
                                       ocrprep_error *error)
{
    const polygon *base = &line->baseline;
    ocrprep_point way =
        base->count >= 2 ? direction_between(base->items[0], base->items[base->count - 1]) : (ocrprep_point){1, 0};
    float angle = way.x < fabsf(way.y) ? atan2f(way.y, way.x) * 180 / (float)M_PI : line->angle;
    bool is_same_text = line->text && words_match(words, line->text);
    for (size_t at = 0; at < words->count; at++) {
        line_word *word = &words->items[at];
        if (!word->outline.count && !word->text.size)
            continue;
        ocrprep_region *region;
        note.line = word->line ? word->line : note.line;
        TRY(label_item_add_region(item, note, &region, error));
        region->outline = word->outline;
        word->outline = (polygon){0};
        region->angle = isnan(word->angle) ? angle : word->angle;
        region->flags = utf8_length(word->text.data) > 1 ? line->flags : 0;
        region->block = line->block;
        region->row = line->row;
        region->ignore = line->ignore;
        TRY(text_replace(&region->type, line->type, error));
        TRY(text_replace(&region->doubt, line->doubt, error));
        TRY(label_set_read_text(region, word->text.data, word->confidence, error));
        TRY(inherit_origin(line, is_same_text, region, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status end_line(line_words *words, label_item *item, bool as_words, ocrprep_error *error)
{
    ocrprep_region *last = &item->page->regions.items[item->page->regions.count - 1];
    label_note *note = &item->notes.items[item->notes.count - 1];
    TRY(enclose_words(words, last, error));
    mend_baseline(last);
    find_column(last);
    find_turn(words, last, note);
    bool has_boxes = false;
    for (size_t i = 0; i < words->count; i++)
        has_boxes |= words->items[i].outline.count > 0;
    if (!as_words || !has_boxes)
        return keep_words(words, last, error);

    ocrprep_region line = *last;
    item->page->regions.count--;
    item->notes.count--;
    ocrprep_status status = add_word_regions(words, &line, *note, item, error);
    region_clear(&line);
    return status;
}

ocrprep_status words_end_line(line_words *words, label_item *item, bool as_words, ocrprep_error *error)
{
    ocrprep_status status = end_line(words, item, as_words, error);
    words_free(words);
    return status;
}
