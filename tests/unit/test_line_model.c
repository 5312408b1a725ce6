/* The recogniser's queue, on many threads and without ONNX Runtime: line_model.cmake puts a stand-in for the model. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "onnx/models/line_model.h"
#include "support/test.h"

enum { SIDE = 8, CLASSES = 256, ROWS = 4, PAGES = 28, LINES = 9, BAD_GREY = 255 };

/* NOLINTBEGIN(bugprone-reserved-identifier) */

/* A classifier whose answer is the grey of the line's first pixel. */
ocrprep_status __wrap_onnx_model_run(const onnx_model *model, const ocrprep_tensor *input, model_output *output,
                                     ocrprep_error *error)
{
    (void)model;
    size_t rows = (size_t)input->shape[0];
    float *values = alloc_zeroed(rows * CLASSES, sizeof *values);
    *output = (model_output){{OCRPREP_FLOAT32, 2, {input->shape[0], CLASSES}}, values};
    sched_yield(); /* lets other pages queue their lines meanwhile */
    for (size_t row = 0; row < rows; row++) {
        int grey = (int)((const float *)input->data)[row * input->count / rows];
        if (grey == BAD_GREY)
            return FAIL(error, OCRPREP_BAD_DATA, "a bad line");
        values[row * CLASSES + grey] = 1;
    }
    return OCRPREP_OK;
}

void __wrap_model_output_clear(model_output *output)
{
    free((void *)output->values);
}

/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct book {
    line_model reader;
    thread_pool *pool;
    int bad_page;
    ocrprep_status statuses[PAGES];
    int answers[PAGES][LINES];
} book;

static ocrprep_status read_page(void *context, size_t page, ocrprep_error *error)
{
    book *work = context;
    uint8_t pixels[LINES][SIDE * SIDE];
    line_job *jobs = alloc_zeroed(LINES, sizeof *jobs);
    for (int line = 0; line < LINES; line++) {
        memset(pixels[line], (int)page == work->bad_page ? BAD_GREY : (int)page * LINES + line, sizeof pixels[line]);
        jobs[line].pixels = (ocrprep_view){pixels[line], SIDE, SIDE, 1, SIDE};
        jobs[line].width = SIDE << line % 2;
    }
    work->statuses[page] = line_model_run(&work->reader, work->pool, jobs, LINES, error);
    for (int line = 0; line < LINES && work->statuses[page] == OCRPREP_OK; line++)
        work->answers[page][line] = jobs[line].frames[0].class;
    line_jobs_free(jobs, LINES);
    return OCRPREP_OK;
}

static void read_book(book *work)
{
    onnx_model model = {"stand-in", MODEL_CLASSIFIER, {OCRPREP_FLOAT32, 4, {ROWS, 1, SIDE, -1}}};
    work->reader = (line_model){&model, .rule = {1, .alpha = {1}}};
    assert_ok(line_model_init(&work->reader, SIDE, 1, &test_error));
    assert_ok(thread_pool_new(6, &work->pool, &test_error));
    assert_ok(parallel_for(work->pool, PAGES, read_page, work, &test_error));
    thread_pool_free(work->pool);
    work->reader.model = NULL;
    line_model_clear(&work->reader);
}

static void each_line_gets_its_own_answer(void **state)
{
    (void)state;
    book work = {.bad_page = -1};
    read_book(&work);
    for (int page = 0; page < PAGES; page++)
        for (int line = 0; line < LINES; line++)
            assert_int_equal(work.answers[page][line], page * LINES + line);
}

/* Pages that shared a batch with it may fail too, but none is left waiting or gets a wrong answer. */
static void a_failure_reaches_its_page(void **state)
{
    (void)state;
    book work = {.bad_page = 5};
    read_book(&work);
    assert_int_equal(work.statuses[work.bad_page], OCRPREP_BAD_DATA);
    for (int page = 0; page < PAGES; page++)
        for (int line = 0; line < LINES && work.statuses[page] == OCRPREP_OK; line++)
            assert_int_equal(work.answers[page][line], page * LINES + line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_line_gets_its_own_answer),
        cmocka_unit_test(a_failure_reaches_its_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
