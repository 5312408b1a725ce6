/*
 * Finds and cuts the lines of a grey page with the core alone, and prints each crop's size. test_layers.py runs it.
 *
 *     core_only WIDTH HEIGHT <PIXELS
 */
#include <stdio.h>
#include <stdlib.h>

#include "crop/crop.h"
#include "detect/detect.h"

static const detect_options options = {
    .size = 960, .contours = {.threshold = 0.45}, .min_score = 0.75, .expand = 1.5, .margin = 0.1, .upright = true};

static ocrprep_status print_crops(builtin *net, thread_pool *pool, ocrprep_view image, ocrprep_page *page,
                                  ocrprep_error *error)
{
    text_finder finder = builtin_finder(net, &options, pool);
    TRY(detect_text(&finder, image, page, error));
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        TRY(crop_region(&(crop_settings){0}, image, region, &region->pixels, error));
        printf("%d %d\n", region->pixels->width, region->pixels->height);
    }
    return OCRPREP_OK;
}

int main(int argc, char **argv)
{
    ocrprep_error error = {.message = "the pixels end early"};
    ocrprep_image *image = NULL;
    ocrprep_page *page = NULL;
    thread_pool *pool = NULL;
    builtin *net = NULL;
    bool fine = argc == 3 && ocrprep_image_new(atoi(argv[1]), atoi(argv[2]), 1, &image, &error) == OCRPREP_OK &&
                fread(image->pixels, image->stride, image->height, stdin) == (size_t)image->height &&
                ocrprep_page_new(NULL, 1, &page, &error) == OCRPREP_OK &&
                thread_pool_new(2, &pool, &error) == OCRPREP_OK && builtin_open(NULL, &net, &error) == OCRPREP_OK &&
                print_crops(net, pool, ocrprep_image_view(image), page, &error) == OCRPREP_OK;
    if (!fine)
        fprintf(stderr, "%s\n", error.message);
    builtin_free(net);
    thread_pool_free(pool);
    ocrprep_page_free(page);
    ocrprep_image_free(image);
    return fine ? EXIT_SUCCESS : EXIT_FAILURE;
}
