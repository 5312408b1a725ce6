/* The public sample files beside the checkout, against what Pillow and ImageMagick make of them. */
#include "support/test.h"

#include "codecs/document.h"
#include "core/file.h"
#include "core/image.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLES SHARED_DIR "/formats/"

typedef struct sample {
    char path[400];
    int pages, width, height;
    double means[3];
} sample;

static sample samples[400];
static size_t sample_count;

static int read_table(void **state)
{
    (void)state;
    buffer table = {0};
    assert_ok(file_read(SAMPLES "expected.tsv", 1 << 20, &table, &test_error));
    char *rest = strchr(table.data, '\n') + 1;
    for (char *line; (line = strsep(&rest, "\n")) && *line && sample_count < 400;) {
        sample *row = &samples[sample_count++];
        snprintf(row->path, sizeof row->path, SAMPLES "%s", strsep(&line, "\t"));
        row->pages = (int)strtol(line, &line, 10);
        row->width = (int)strtol(line, &line, 10);
        row->height = (int)strtol(line, &line, 10);
        for (int c = 0; c < 3; c++)
            row->means[c] = strtod(line, &line);
    }
    buffer_free(&table);
    return sample_count > 100 ? 0 : 1;
}

static double channel_mean(const ocrprep_image *image, int channel)
{
    uint64_t sum = 0;
    for (size_t i = channel % image->channels; i < image->stride * image->height; i += image->channels)
        sum += image->pixels[i];
    return (double)sum / image->width / image->height;
}

static void check_first_page(const sample *row, const ocrprep_image *image)
{
    if (image->width != row->width || image->height != row->height)
        fail_msg("%s is %d x %d", row->path, image->width, image->height);
    for (int c = 0; c < 3; c++)
        if (fabs(channel_mean(image, c) - row->means[c]) > 1)
            fail_msg("%s: channel %d has mean %.1f, not %.1f", row->path, c, channel_mean(image, c), row->means[c]);
}

static void every_sample_decodes_as_expected(void **state)
{
    (void)state;
    ocrprep_settings *settings = test_settings("background=white");
    for (const sample *row = samples; row < samples + sample_count; row++) {
        ocrprep_document *document;
        if (ocrprep_document_open(row->path, settings, &document, &test_error) != OCRPREP_OK)
            fail_msg("%s: %s", row->path, test_error.message);
        if (ocrprep_document_page_count(document) != row->pages)
            fail_msg("%s has %d pages", row->path, ocrprep_document_page_count(document));
        for (int page = 1; page <= row->pages; page++) {
            ocrprep_image *image;
            page_facts facts, probed;
            if (document_read(document, page, &image, &facts, &test_error) != OCRPREP_OK)
                fail_msg("%s, page %d: %s", row->path, page, test_error.message);
            if (facts.warning[0])
                fail_msg("%s, page %d, warns: %s", row->path, page, facts.warning);
            assert_ok(document_probe(document, page, &probed, &test_error));
            assert_int_equal(probed.width, image->width);
            assert_int_equal(probed.height, image->height);
            if (page == 1)
                check_first_page(row, image);
            ocrprep_image_free(image);
        }
        ocrprep_document_free(document);
    }
    ocrprep_settings_free(settings);
}

static void all_orientations_give_one_picture(void **state)
{
    (void)state;
    ocrprep_image *upright, *image;
    assert_ok(ocrprep_image_load(SAMPLES "exif/Landscape_1.jpg", NULL, &upright, &test_error));
    for (int orientation = 2; orientation <= 8; orientation++) {
        char path[400];
        snprintf(path, sizeof path, SAMPLES "exif/Landscape_%d.jpg", orientation);
        assert_ok(ocrprep_image_load(path, NULL, &image, &test_error));
        size_t size = upright->stride * upright->height, difference = 0;
        for (size_t i = 0; i < size; i++)
            difference += abs(image->pixels[i] - upright->pixels[i]);
        assert_true(difference < 4 * size);
        ocrprep_image_free(image);
    }
    ocrprep_image_free(upright);
}

/* The first failure in reading all of a file's pages. */
static ocrprep_status read_all(const char *bytes, size_t size)
{
    ocrprep_document *document;
    ocrprep_status status = ocrprep_document_open_memory(bytes, size, NULL, &document, &test_error);
    for (int page = status == OCRPREP_OK ? ocrprep_document_page_count(document) : 0; page > 0 && !status; page--) {
        ocrprep_image *image;
        status = ocrprep_document_read_page(document, page, &image, NULL, &test_error);
        ocrprep_image_free(image);
    }
    ocrprep_document_free(document);
    return status;
}

static void every_cut_off_sample_is_refused(void **state)
{
    (void)state;
    for (const sample *row = samples; row < samples + sample_count; row++) {
        buffer file = {0};
        assert_ok(file_read(row->path, 1 << 26, &file, &test_error));
        const size_t cuts[] = {20, file.size / 4, file.size / 2, file.size * 3 / 4, file.size - 8};
        for (size_t i = 0; i < sizeof cuts / sizeof *cuts; i++) {
            char *part = memcpy(malloc(cuts[i]), file.data, cuts[i]); /* of the exact size, for the sanitizers */
            ocrprep_status status = read_all(part, cuts[i]);
            if (status != OCRPREP_BAD_DATA || !strstr(test_error.message, "data ends early"))
                fail_msg("%s cut at %zu of %zu: %s", row->path, cuts[i], file.size,
                         status ? test_error.message : "read");
            free(part);
        }
        buffer_free(&file);
    }
}

int main(void)
{
    if (!path_is_folder(SAMPLES))
        return SKIP_STATUS;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_decodes_as_expected),
        cmocka_unit_test(all_orientations_give_one_picture),
        cmocka_unit_test(every_cut_off_sample_is_refused),
    };
    return cmocka_run_group_tests(tests, read_table, NULL);
}
