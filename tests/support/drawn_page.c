#include "support/drawn_page.h"

#include <stdlib.h>
#include <string.h>

#include "support/test.h"

int drawn_page_new(void **state)
{
    drawn_page *page = calloc(1, sizeof *page);
    if (!page)
        return -1;
    page->image = canvas_new(800, 600, 1);
    page->options = (detect_options){.min_score = 0.75, .margin = 0.1};
    page->text = (text_page){ocrprep_image_view(page->image), &page->options};
    *state = page;
    return 0;
}

int drawn_page_free(void **state)
{
    drawn_page *page = *state;
    text_page_free(&page->text);
    ocrprep_image_free(page->image);
    free(page);
    return 0;
}

bounds draw_text(drawn_page *page, float x, float y, const char *text)
{
    ocrprep_point ink[4];
    canvas_text(page->image, (pen){.size = DRAWN_SIZE, .x = x, .y = y}, text, ink);
    return polygon_bounds(ink, 4);
}

text_box *add_box(drawn_page *page, float left, float right, float y)
{
    text_box text = {.box = {{(left + right) / 2, y - 0.3f * DRAWN_SIZE}, {1, 0}, right - left, DRAWN_SIZE},
                     .height = DRAWN_SIZE,
                     .score = 0.9f};
    text_boxes *boxes = &page->text.boxes;
    assert_ok(text_boxes_add(boxes, &text, &test_error));
    return &boxes->items[boxes->count - 1];
}

text_box *add_text(drawn_page *page, float x, float y, const char *text)
{
    bounds ink = draw_text(page, x, y, text);
    return add_box(page, ink.left - 2, ink.right + 2, y);
}

/* When asked about mirroring, it gets the mirror images in the second half of the windows. */
static ocrprep_status give_answer(void *answer, const float *windows, size_t count, logit_lists logits,
                                  ocrprep_error *error)
{
    (void)windows;
    (void)error;
    for (size_t which = 0; which < COUNT_OF(logits.of); which++)
        for (size_t i = 0; logits.of[which] && i < count; i++)
            logits.of[which][i] = *(const float *)answer * (which == LOGIT_MIRRORED && 2 * i >= count ? -1 : 1);
    return OCRPREP_OK;
}

void answer_with(drawn_page *page, float logit)
{
    page->answer = logit;
    page->text.classifier = (window_classifier){give_answer, &page->answer};
}

void run_passes(drawn_page *page, const char *names)
{
    page->options.skipped_passes = ALL_PASSES;
    for (const char *name = names; *name; name += strspn(name, " ")) {
        size_t length = strcspn(name, " ");
        int row = pass_row(text_passes, name, length);
        assert_true(row >= 0);
        page->options.skipped_passes &= ~(1U << (row & 31));
        name += length;
    }
    assert_ok(refine(&page->text, text_passes, &(tracer){0}, &test_error));
}

size_t kept_count(const drawn_page *page)
{
    size_t count = 0;
    for (size_t i = 0; i < page->text.boxes.count; i++)
        count += is_kept(&page->text.boxes.items[i]);
    return count;
}

const text_box *kept_at(const drawn_page *page, float x, float y)
{
    for (size_t i = 0; i < page->text.boxes.count; i++) {
        const text_box *text = &page->text.boxes.items[i];
        if (is_kept(text) && box_contains(&text->box, (ocrprep_point){x, y}))
            return text;
    }
    return NULL;
}
