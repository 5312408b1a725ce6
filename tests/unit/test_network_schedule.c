/* The schedule under orders that real threads would produce only rarely. */
#include "core/memory.h"
#include "kernels/conv.h"
#include "net/network_schedule.h"
#include "support/test.h"

enum { MOST_RUNNING = 40, MOST_RING_ROWS = 512, BEING_WRITTEN = -1 };

typedef struct simulation {
    schedule plan;
    int holds[WEIGHTS_MOST_MAPS + 1][MOST_RING_ROWS]; /* 1 + the row that is in each place of each ring */
} simulation;

static const network_recipe *detector(void)
{
    static weights_file file;
    assert_ok(weights_parse(builtin_weights, builtin_weights_size, &file, &test_error));
    return &file.detector;
}

static void check_inputs(const simulation *s, band_id id)
{
    const schedule_step *step = &s->plan.steps[id.step];
    for (int i = 0; i < step->input_count; i++) {
        band_input input = step->inputs[i];
        const schedule_step *maker = &s->plan.steps[input.map];
        int first = id.band * input.advance + input.first;
        for (int y = MAX(first, 0); y < MIN(first + input.count, maker->height); y++)
            assert_int_equal(s->holds[input.map][y % maker->ring_rows], 1 + y);
    }
}

static void write_outputs(simulation *s, band_id id, bool finished)
{
    int ring_rows = s->plan.steps[id.step].ring_rows;
    assert_true(ring_rows <= MOST_RING_ROWS);
    for (int y = id.band * CONV_BAND; y < (id.band + 1) * CONV_BAND; y++) {
        int *place = &s->holds[id.step][y % ring_rows];
        assert_int_equal(*place == BEING_WRITTEN, finished);
        *place = finished ? 1 + y : BEING_WRITTEN;
    }
}

static void any_order_finishes_with_its_inputs_intact(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 60; trial++) {
        simulation s = {0};
        schedule_init(&s.plan, detector(), 32 * (1 + trial * 2), 1 + trial % 9);
        int threads = random_int(&seed, 1, MOST_RUNNING);
        band_id running[MOST_RUNNING];
        for (int count = 0; s.plan.waiting || count;) {
            for (; count < threads && schedule_start(&s.plan, &running[count]); count++) {
                check_inputs(&s, running[count]);
                write_outputs(&s, running[count], false);
            }
            assert_true(count > 0);
            band_id *done = &running[random_int(&seed, 0, count - 1)];
            check_inputs(&s, *done);
            write_outputs(&s, *done, true);
            schedule_finish(&s.plan, *done);
            *done = running[--count];
        }
    }
}

static void rings_stop_growing_with_the_height(void **state)
{
    (void)state;
    schedule tall, taller;
    schedule_init(&tall, detector(), 4096, 2);
    schedule_init(&taller, detector(), 65536, 2);
    for (int i = 0; i < tall.count; i++)
        assert_int_equal(tall.steps[i].ring_rows, taller.steps[i].ring_rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_finishes_with_its_inputs_intact),
        cmocka_unit_test(rings_stop_growing_with_the_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
