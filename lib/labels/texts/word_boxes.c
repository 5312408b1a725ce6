#include "labels/texts/word_boxes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "labels/label_file.h"
#include "labels/texts/pairing.h"
#include "unicode/bidi.h"

#define OVERHANG 0.12F /* as of italics, and of boxes that were drawn by hand */

typedef struct listed_word {
    const ocrprep_region *region;
} listed_word;

/* A file lists its words in reading order, so those of a right-to-left line come backwards. Returns a doubt, or NULL.
 */
static const char *judge_order(const listed_word *listed, const placed_word *words, size_t count, bool *is_backwards)
{
    size_t backward = 0, right_to_left = 0;
    for (size_t i = 0; i < count; i++) {
        const ocrprep_region *word = listed[words[i].index].region;
        if (!word->text || word->doubt)
            return word->doubt ? word->doubt : "word with no text";
        right_to_left += bidi_has_right_to_left(word->text);
        if (i == 0)
            continue;
        const bounds *before = &words[i - 1].extent, *after = &words[i].extent;
        if (before->right - after->left > fminf(before->right - before->left, after->right - after->left) / 2)
            return DOUBT_OVERLAP;
        backward += words[i].index + 1 == words[i - 1].index;
    }
    *is_backwards = backward && backward + 1 == count;
    return count > 1 && *is_backwards != (right_to_left > 0) ? DOUBT_ORDER : NULL;
}

static ocrprep_status join(void *context, const placed_word *words, size_t count, ocrprep_region *region,
                           ocrprep_error *error)
{
    const listed_word *listed = context;
    bool is_backwards;
    const char *doubt = judge_order(listed, words, count, &is_backwards), *origin = NULL;
    if (doubt)
        return region_give_doubt(region, doubt, error);
    line_words line = {0};
    ocrprep_region joined = {.text_score = NAN};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++) {
        const placed_word *placed = &words[is_backwards ? count - 1 - i : i];
        const ocrprep_region *word = listed[placed->index].region;
        bounds box = placed->extent;
        line_word *added;
        status = words_add(&line, JOINT_UNSTATED, word->text, word->text_score, &added, error);
        if (status == OCRPREP_OK)
            status = label_set_box(&added->outline, box.left, box.top, box.right, box.bottom, error);
        origin = !origin || origin_is_guess(region_origin(word)) ? region_origin(word) : origin;
    }
    if (status == OCRPREP_OK)
        status = words_give_text(&line, &joined, error);
    if (status == OCRPREP_OK)
        status = region_give_text(region, joined.text, joined.text_score, origin, "word with no text", error);
    region_clear(&joined);
    words_free(&line);
    return status;
}

ocrprep_status word_boxes_apply(ocrprep_view image, const ocrprep_page *words, ocrprep_point scale, ocrprep_page *page,
                                ocrprep_error *error)
{
    oriented_box *boxes = alloc_array(words->regions.count, sizeof *boxes);
    listed_word *listed = alloc_array(words->regions.count, sizeof *listed);
    size_t count = 0;
    for (size_t i = 0; i < words->regions.count && boxes && listed; i++) {
        const ocrprep_region *word = &words->regions.items[i];
        ocrprep_point corners[4];
        for (int k = 0; k < 4; k++)
            corners[k] = (ocrprep_point){word->points[k].x * scale.x, word->points[k].y * scale.y};
        boxes[count] = box_of_corners(corners);
        listed[count].region = word;
        count += !word->skipped;
    }
    page_words all = {boxes, count, OVERHANG, join, listed};
    ocrprep_status status = boxes && listed ? pair_words(image, &all, page, error) : FAIL_MEMORY(error);
    free(boxes);
    free(listed);
    return status;
}
