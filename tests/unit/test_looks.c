/* When two looks have boxes for the same text, one of them must keep it. */
#include "support/test.h"

#include "ocr/text/looks.h"

static const ocrprep_view page = {NULL, 1000, 1000, 1, 1000};
static const planned_look close_up = {LOOK_DETAIL, {0, 0, 1000, 1000}, 1.6};

static void add(text_boxes *boxes, float left, float right, float score, float seen_at)
{
    text_box text = {{{(left + right) / 2, 500}, {1, 0}, right - left, 14}};
    text.height = text.box.height;
    text.score = score;
    text.seen_at = seen_at;
    assert_ok(text_boxes_add(boxes, &text, &test_error));
}

static int boxes_at(const text_boxes *boxes, float x)
{
    int count = 0;
    for (size_t i = 0; i < boxes->count; i++)
        count += !boxes->items[i].rejected && box_contains(&boxes->items[i].box, (ocrprep_point){x, 500});
    return count;
}

static void a_close_up_replaces_weak_pieces(void **state)
{
    (void)state;
    text_boxes found = {0}, fresh = {0};
    add(&found, 100, 170, 0.78f, 1);
    add(&found, 175, 205, 0.78f, 1);
    add(&fresh, 100, 205, 0.9f, 1.6f);
    assert_ok(merge_look(page, &close_up, &fresh, &found, &test_error));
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
    assert_ok(merge_look(page, &close_up, &fresh, &found, &test_error));
    assert_int_equal(boxes_at(&found, 130), 1);
    assert_int_equal(boxes_at(&found, 190), 1);
    text_boxes_free(&fresh);
    text_boxes_free(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_close_up_replaces_weak_pieces),
        cmocka_unit_test(a_line_that_loses_to_one_piece_leaves_the_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
