/* When two steps have boxes for the same text, one of them must keep it; and the steps must come to an end. */
#include "support/test.h"

#include <stdlib.h>

#include "detect/scales/merge.h"

static const ocrprep_view page = {NULL, 1000, 1000, 1, 1000};
static const scale_step close_up = {STEP_DETAIL, {0, 0, 1000, 1000}, 1.6};

static void add(text_boxes *boxes, float left, float right, float score, float found_at)
{
    text_box text = {{{(left + right) / 2, 500}, {1, 0}, right - left, 14}};
    text.height = text.box.height;
    text.score = score;
    text.found_at = found_at;
    assert_ok(text_boxes_add(boxes, &text, &test_error));
}

static int boxes_at(const text_boxes *boxes, float x)
{
    int count = 0;
    for (size_t i = 0; i < boxes->count; i++)
        count += is_kept(&boxes->items[i]) && box_contains(&boxes->items[i].box, (ocrprep_point){x, 500});
    return count;
}

static void a_close_up_replaces_weak_pieces(void **state)
{
    (void)state;
    text_boxes found = {0}, fresh = {0};
    add(&found, 100, 170, 0.78f, 1);
    add(&found, 175, 205, 0.78f, 1);
    add(&fresh, 100, 205, 0.9f, 1.6f);
    assert_ok(merge_step(page, &close_up, &fresh, &found, &test_error));
    assert_int_equal(found.count, 1);
    assert_int_equal(boxes_at(&found, 172), 1);
    text_boxes_free(&fresh);
    text_boxes_free(&found);
}

static void a_line_that_loses_to_one_piece_leaves_the_other(void **state)
{
    (void)state;
    text_boxes found = {0}, fresh = {0};
    add(&found, 100, 170, 0.78f, 1);
    add(&found, 175, 205, 0.9f, 1);
    add(&fresh, 100, 205, 0.9f, 1.6f);
    assert_ok(merge_step(page, &close_up, &fresh, &found, &test_error));
    assert_int_equal(boxes_at(&found, 130), 1);
    assert_int_equal(boxes_at(&found, 190), 1);
    text_boxes_free(&fresh);
    text_boxes_free(&found);
}

/* A box that no step ever settles asks for close-ups until the finest scale is reached. */
static void check_rounds(double first, double wanted_scale)
{
    static const uint8_t paper[600][240];
    const ocrprep_view blank = {paper[0], 240, 600, 1, 240};
    text_boxes found = {0};
    add(&found, 100, 170, 0.7f, 0.01f);
    scale_plan plan = {.finest_scale = first, .wanted_scale = wanted_scale};
    for (int i = 0; i < 2; i++)
        assert_ok(plan_add(&plan, (scale_step){STEP_COARSER, {0, 0, 240, 600}, first}, &test_error));
    while (plan.finest_scale < 1.1) {
        double before = plan.finest_scale;
        assert_ok(plan_more_steps(blank, &found, NULL, &plan, &test_error));
        assert_true(plan.finest_scale > 1.05 * before);
    }
    free(plan.items);
    text_boxes_free(&found);
}

static void each_round_of_close_ups_is_finer(void **state)
{
    (void)state;
    for (int first = 5; first <= 100; first += 5)
        for (int wanted = 0; wanted <= 16; wanted++)
            check_rounds(first / 100.0, wanted / 10.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_close_up_replaces_weak_pieces),
        cmocka_unit_test(a_line_that_loses_to_one_piece_leaves_the_other),
        cmocka_unit_test(each_round_of_close_ups_is_finer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
