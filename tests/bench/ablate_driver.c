/*
 * For ablate.py. Runs the network once on each page, and then the table of passes again without each of its rows.
 *
 *     ablate_driver "SETTING=VALUE ..." PAGE...
 *
 * Each line of output is a pass's name, its seconds on one page, and that page's record without it, with tabs between.
 * The name "-" stands for leaving out nothing, and "*" for leaving out every pass.
 */
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

#include "detect/detect.h"
#include "engine/engine.h"
#include "labels/record.h"
#include "ocrprep/codecs.h"

typedef struct page_run {
    text_boxes found; /* as the network left them */
    double seconds[32];
} page_run;

static void copy_boxes(const text_boxes *from, text_boxes *to)
{
    for (size_t i = 0; i < from->count; i++) {
        text_box text = from->items[i];
        text.band = (polygon){0};
        assert_ok(polygon_set(&text.band, from->items[i].band.items, from->items[i].band.count, &test_error));
        assert_ok(text_boxes_add(to, &text, &test_error));
    }
}

static ocrprep_status watch_pass(void *self, const text_pass *pass, double seconds, const text_boxes *boxes,
                                 ocrprep_error *error)
{
    (void)error;
    page_run *run = self;
    if (pass == &detector_pass)
        copy_boxes(boxes, &run->found);
    else
        run->seconds[pass - text_passes] = seconds;
    return OCRPREP_OK;
}

static void print_without(text_finder finder, uint32_t passes, const char *name, double seconds, const page_run *run,
                          const char *path, ocrprep_view image)
{
    finder.options.skipped_passes |= passes;
    text_boxes boxes = {0};
    copy_boxes(&run->found, &boxes);
    ocrprep_page *page;
    assert_ok(ocrprep_page_new(path, 1, &page, &test_error));
    assert_ok(refine_to_regions(&finder, image, &boxes, page, &test_error));
    buffer record = {0};
    record_write(&record, page);
    printf("%s\t%f\t%s\n", name, seconds, buffer_text(&record));
    buffer_free(&record);
    ocrprep_page_free(page);
}

static void ablate_page(const text_finder *finder, const char *path)
{
    ocrprep_image *pixels;
    ocrprep_page *page;
    assert_ok(ocrprep_image_load(path, NULL, &pixels, &test_error));
    assert_ok(ocrprep_page_new(path, 1, &page, &test_error));
    ocrprep_view image = ocrprep_image_view(pixels);
    page_run run = {0};
    text_finder watched = *finder;
    watched.options.upright = false; /* the figures do not depend on it */
    watched.trace = (tracer){.boxes = watch_pass, .self = &run};
    assert_ok(detect_text(&watched, image, page, &test_error));

    print_without(*finder, 0, "-", 0, &run, path, image);
    double total = 0;
    for (size_t row = 0; text_passes[row].name; row++) {
        total += run.seconds[row];
        if (text_passes[row].levels & 1U << finder->options.level && !(finder->options.skipped_passes & 1U << row))
            print_without(*finder, 1U << row, text_passes[row].name, run.seconds[row], &run, path, image);
    }
    print_without(*finder, ALL_PASSES, "*", total, &run, path, image);
    text_boxes_free(&run.found);
    ocrprep_page_free(page);
    ocrprep_image_free(pixels);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return EXIT_FAILURE;
    ocrprep_settings *settings = test_settings(argv[1]);
    ocrprep_engine *engine;
    assert_ok(ocrprep_engine_new(settings, &engine, &test_error));
    for (int i = 2; i < argc; i++)
        ablate_page(engine->finder, argv[i]);
    ocrprep_engine_free(engine);
    ocrprep_settings_free(settings);
    return EXIT_SUCCESS;
}
