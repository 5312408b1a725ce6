#include "net/network_schedule.h"

#include <limits.h>

#include "core/memory.h"
#include "kernels/conv.h"

enum {
    MOST_AHEAD = 32, /* the bits in schedule_step.ahead */
    MOST_SPARE_BANDS = 6,
    SMALL_HALVINGS = 4,
};

static schedule_step step_for(const map_recipe *map, int picture_height)
{
    schedule_step step = {.height = picture_height >> map->halvings, .small = map->halvings >= SMALL_HALVINGS};
    if (map->kind == MAP_CONVOLUTION) {
        int rows = conv_input_rows(map->size, map->stride);
        step.inputs[step.input_count++] = (band_input){map->source, CONV_BAND * map->stride, -(map->size / 2), rows};
    } else if (map->kind == MAP_UPSAMPLE_ADD) {
        step.inputs[step.input_count++] = (band_input){map->source, CONV_BAND / 2, 0, CONV_BAND / 2};
    }
    if (map->other)
        step.inputs[step.input_count++] = (band_input){map->other, CONV_BAND, 0, CONV_BAND};
    return step;
}

static bool inputs_are_ready(const schedule *plan, const schedule_step *step)
{
    for (int i = 0; i < step->input_count; i++) {
        const band_input *input = &step->inputs[i];
        const schedule_step *maker = &plan->steps[input->map];
        int end = step->started * input->advance + input->first + input->count;
        if (maker->finished * CONV_BAND < MIN(end, maker->height))
            return false;
    }
    return true;
}

/* The rows of a map that are in use once `bands` of its bands have started. */
static int rows_in_use(const schedule *plan, int map, int bands)
{
    int oldest = plan->steps[map].finished * CONV_BAND;
    for (const schedule_step *reader = &plan->steps[map + 1]; reader <= plan->steps + plan->steps[map].last_reader;
         reader++) {
        for (int i = 0; i < reader->input_count; i++) {
            const band_input *input = &reader->inputs[i];
            if (input->map == map && reader->finished < reader->bands)
                oldest = MIN(oldest, MAX(reader->finished * input->advance + input->first, 0));
        }
    }
    return bands * CONV_BAND - oldest;
}

static bool try_start(schedule *plan, int index, band_id *band)
{
    schedule_step *step = &plan->steps[index];
    if (step->started >= MIN(step->bands, step->finished + MOST_AHEAD) || !inputs_are_ready(plan, step) ||
        rows_in_use(plan, index, step->started + 1) > step->ring_rows)
        return false;
    *band = (band_id){index, step->started++};
    plan->waiting--;
    return true;
}

/* A step on a small map has more weights than pixels, so it runs as far as it can while its weights are in the cache.
 * Among the others the latest goes first: it reads rows that are still in the cache, and frees them. */
bool schedule_start(schedule *plan, band_id *band)
{
    for (int index = 0; index < plan->count; index++) {
        if (plan->steps[index].small && try_start(plan, index, band))
            return true;
    }
    for (int index = plan->count - 1; index >= 0; index--) {
        if (!plan->steps[index].small && try_start(plan, index, band))
            return true;
    }
    return false;
}

void schedule_finish(schedule *plan, band_id band)
{
    schedule_step *step = &plan->steps[band.step];
    step->ahead |= 1U << (band.band - step->finished);
    for (; step->ahead & 1; step->ahead >>= 1)
        step->finished++;
}

/* Rings that see one thread through a rehearsal cannot deadlock in any other order, as no band ever disables another.
 */
static void size_rings(schedule *plan, int spare_rows)
{
    schedule rehearsal = *plan;
    for (int i = 0; i < plan->count; i++)
        rehearsal.steps[i].ring_rows = INT_MAX;
    for (band_id band; schedule_start(&rehearsal, &band); schedule_finish(&rehearsal, band)) {
        schedule_step *step = &plan->steps[band.step];
        int rows = rows_in_use(&rehearsal, band.step, band.band + 1) + spare_rows;
        step->ring_rows = CLAMP(rows, step->ring_rows, step->bands * CONV_BAND);
    }
}

void schedule_init(schedule *plan, const network_recipe *recipe, int height, int threads)
{
    int result = recipe->count - 1;
    plan->count = recipe->count + 1;
    for (int i = 0; i <= result; i++)
        plan->steps[i] = step_for(&recipe->maps[i], height);
    plan->steps[result + 1] = (schedule_step){
        .height = plan->steps[result].height, .input_count = 1, .inputs = {{result, CONV_BAND, 0, CONV_BAND}}};
    plan->waiting = 0;
    for (int i = 0; i < plan->count; i++) {
        plan->steps[i].bands = (plan->steps[i].height + CONV_BAND - 1) / CONV_BAND;
        plan->waiting += plan->steps[i].bands;
        for (int k = 0; k < plan->steps[i].input_count; k++)
            plan->steps[plan->steps[i].inputs[k].map].last_reader = i;
    }
    size_rings(plan, CONV_BAND * MIN(threads - 1, MOST_SPARE_BANDS));
}
