/* The vote on which way is up, and on the page's direction, with a stand-in for the network. */
#include "support/test.h"

#include <math.h>

#include "detect/upright.h"
#include "support/canvas.h"

enum { LINES = 8 };

/* What the stand-in answers for every line, as it lies on the page. */
typedef struct answers {
    float upright, leftward;
} answers;

/* Each drawn line is dark in its upper half, which shows whether a window has been turned round. */
static ocrprep_status classify(void *network, const float *windows, size_t count, logit_lists logits,
                               ocrprep_error *error)
{
    (void)error;
    const answers *given = network;
    for (size_t i = 0; i < count; i++) {
        logits.of[LOGIT_UPRIGHT][i] = windows[i * WINDOW_SIZE + WINDOW_SIZE / 8] < 0 ? given->upright : -given->upright;
        if (logits.of[LOGIT_RIGHT_TO_LEFT])
            logits.of[LOGIT_RIGHT_TO_LEFT][i] = given->leftward;
    }
    return OCRPREP_OK;
}

typedef struct outcome {
    int turned;
    bool right_to_left;
} outcome;

static outcome judge(answers given, detect_options options)
{
    ocrprep_image *image = canvas_new(400, 40 * LINES, 1);
    ocrprep_page *page;
    assert_ok(ocrprep_page_new(NULL, 1, &page, &test_error));
    for (int y = 0; y < 40 * LINES; y += 40) {
        canvas_box(image, 10, y, 300, 15, (const uint8_t[3]){0});
        assert_ok(
            ocrprep_page_add(page, (ocrprep_point[]){{10, y}, {310, y}, {310, y + 30}, {10, y + 30}}, &test_error));
    }
    text_finder finder = {options, .classifier = {classify, &given}};
    assert_ok(turn_upright(&finder, ocrprep_image_view(image), page, &test_error));
    outcome seen = {.right_to_left = page->right_to_left};
    for (int i = 0; i < LINES; i++)
        seen.turned += fabsf(page->regions.items[i].angle) > 90;
    ocrprep_page_free(page);
    ocrprep_image_free(image);
    return seen;
}

static void weak_answers_never_add_up_to_turn_a_level_page(void **state)
{
    (void)state;
    const detect_options options = {.upright = true};
    assert_int_equal(judge((answers){3}, options).turned, 0);
    assert_int_equal(judge((answers){-0.8f}, options).turned, 0);
    assert_int_equal(judge((answers){-3}, options).turned, LINES);
    assert_int_equal(judge((answers){-3}, (detect_options){.upright = false}).turned, 0);
}

static void the_direction_follows_the_script_unless_it_is_given(void **state)
{
    (void)state;
    assert_true(judge((answers){3, 2}, (detect_options){.upright = true}).right_to_left);
    assert_true(judge((answers){3, 2}, (detect_options){.upright = false}).right_to_left);
    assert_false(judge((answers){3, -2}, (detect_options){.upright = true}).right_to_left);
    assert_false(judge((answers){3, NAN}, (detect_options){.upright = true}).right_to_left);
    assert_false(judge((answers){3, 2}, (detect_options){.upright = true, .direction = DIRECTION_LTR}).right_to_left);
    assert_true(judge((answers){3, -2}, (detect_options){.direction = DIRECTION_RTL}).right_to_left);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weak_answers_never_add_up_to_turn_a_level_page),
        cmocka_unit_test(the_direction_follows_the_script_unless_it_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
