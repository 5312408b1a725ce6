#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "labels/record.h"

static const char every_key[] =
    "{\"source\": \"a\\n\\\"b\\\".tif\", \"page\": 2, \"width\": 2480, \"height\": 3508, \"scale\": 0.4125, "
    "\"direction\": \"rtl\", \"low_scores\": 3, "
    "\"split\": \"val\", \"warnings\": [\"one\", \"two\"], \"regions\": [{\"points\": "
    "[[40.5,20],[200,21],[199.5,60],[-0.1,59]], \"score\": 0.97, \"angle\": -0.4, \"crop\": \"c/1.png\", "
    "\"text\": \"\\u0001€\", \"text_score\": 0.5, \"text_origin\": \"pdf\", \"doubt\": \"d\", \"type\": \"t\", "
    "\"block\": 2, \"row\": 3, "
    "\"language\": 0, \"ignore\": true, \"flags\": [\"curved\", \"turned\"], \"skipped\": \"why\", "
    "\"dropped_by\": \"verify\", "
    "\"polygon\": [[1,2],[3,4]], \"baseline\": [[5,6]], \"mask\": [[7,8]], "
    "\"copies\": [{\"points\": [[1,1],[2,1],[2,2],[1,2]], \"crop\": \"c/1-1.png\"}], "
    "\"words\": [{\"points\": [[1,1],[2,1],[2,2],[1,2]], \"text\": \"a\", \"text_score\": 0.25}, "
    "{\"points\": [[3,1],[4,1],[4,2],[3,2]], \"text\": \"b\"}]}]}";

static void assert_survives(const char *line)
{
    ocrprep_page *page;
    buffer again = {0};
    assert_ok(record_read(line, strlen(line), &page, &test_error));
    record_write(&again, page);
    assert_string_equal(buffer_text(&again), line);
    buffer_free(&again);
    ocrprep_page_free(page);
}

static void every_key_survives(void **state)
{
    (void)state;
    assert_survives(every_key);
    assert_survives("{\"source\": \"b.jpg\", \"document\": \"\uFFFD\", \"document_hex\": \"ff\", \"page\": 1, "
                    "\"error\": \"it ends early\"}");
    assert_survives("{\"source\": \"c.jpg\", \"page\": 1, \"regions\": []}");
}

static void a_caller_can_read_a_record(void **state)
{
    (void)state;
    const char *line = "{\"source\": \"a.png\", \"width\": 30, \"height\": 20, \"regions\": ["
                       "{\"points\": [0,0,9,0,9,5,0,5], \"text\": \"Lot\", \"crop\": \"c.png\"}, "
                       "{\"points\": [0,0,9,0,9,5,0,5], \"skipped\": \"why\", \"polygon\": [1,2,3,4,5,6]}]}";
    ocrprep_page *page;
    assert_ok(record_read(line, strlen(line), &page, &test_error));
    assert_true(ocrprep_page_width(page) == 30 && ocrprep_page_height(page) == 20);
    const ocrprep_region *kept = ocrprep_page_region(page, 0), *skipped = ocrprep_page_region(page, 1);
    assert_string_equal(ocrprep_region_text(kept), "Lot");
    assert_string_equal(ocrprep_region_crop(kept), "c.png");
    assert_string_equal(ocrprep_region_skipped(skipped), "why");
    assert_true(!ocrprep_region_skipped(kept) && !ocrprep_region_text(skipped) && !ocrprep_region_crop(skipped));
    size_t count;
    assert_true(ocrprep_region_outline(kept, &count) == ocrprep_region_points(kept) && count == 4);
    assert_true(ocrprep_region_outline(skipped, &count)[2].y == 6 && count == 3);
    ocrprep_page_free(page);
}

static void a_caller_can_read_every_key(void **state)
{
    (void)state;
    ocrprep_page *page;
    assert_ok(record_read(every_key, strlen(every_key), &page, &test_error));
    assert_true(ocrprep_page_scale(page) == 0.4125f && ocrprep_page_is_right_to_left(page));
    assert_true(ocrprep_page_low_scores(page) == 3 && !ocrprep_page_document(page));
    assert_string_equal(ocrprep_page_split(page), "val");
    const ocrprep_region *region = ocrprep_page_region(page, 0);
    assert_true(ocrprep_region_angle(region) == -0.4f && ocrprep_region_text_score(region) == 0.5f);
    assert_int_equal(ocrprep_region_flags(region), OCRPREP_REGION_CURVED | OCRPREP_REGION_TURNED);
    assert_true(ocrprep_region_language(region) == 0 && ocrprep_region_is_ignored(region));
    assert_string_equal(ocrprep_region_text_origin(region), "pdf");
    assert_string_equal(ocrprep_region_doubt(region), "d");
    assert_string_equal(ocrprep_region_type(region), "t");
    assert_string_equal(ocrprep_region_dropped_by(region), "verify");
    size_t count;
    assert_true(ocrprep_region_baseline(region, &count)->x == 5 && count == 1);
    assert_true(ocrprep_region_mask(region, &count)->x == 7 && count == 1);
    const char *crop;
    assert_true(ocrprep_region_copy(region, 0, &crop)[2].y == 2 && !ocrprep_region_copy(region, 1, NULL));
    assert_string_equal(crop, "c/1-1.png");
    ocrprep_page_free(page);
}

static void random_names_and_numbers_survive(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char name[12] = {0};
        random_bytes(&seed, name, sizeof name - 1);
        ocrprep_point corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = (ocrprep_point){random_real(&seed, -100, 100), random_real(&seed, -2e5, 2e5)};
        ocrprep_page *page, *again;
        assert_ok(ocrprep_page_new(name, 1, &page, &test_error));
        assert_ok(ocrprep_page_add(page, corners, &test_error));
        assert_ok(text_replace(&page->regions.items[0].text, name, &test_error));
        page->regions.items[0].score = random_real(&seed, 0, 1);

        buffer line = {0};
        record_write(&line, page);
        assert_survives(buffer_text(&line));
        assert_ok(record_read(line.data, line.size, &again, &test_error));
        assert_string_equal(again->source, name);
        for (int i = 0; i < 4; i++) {
            assert_true(again->regions.items[0].points[i].x == page->regions.items[0].points[i].x);
            assert_true(again->regions.items[0].points[i].y == page->regions.items[0].points[i].y);
        }
        buffer_free(&line);
        ocrprep_page_free(page);
        ocrprep_page_free(again);
    }
}

static void damaged_records_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{\"source\": \"a\", \"regions\": [", "not valid JSON"},
        {"{\"regions\": []}", "no \"source\""},
        {"{\"source\": \"a\"}", "no \"regions\""},
        {"{\"source_hex\": \"6\", \"regions\": []}", "hexadecimal"},
        {"{\"source\": \"a\", \"page\": 1.5, \"regions\": []}", "whole number"},
        {"{\"source\": \"a\", \"regions\": [{\"points\": [], \"text\": 7}]}", "region 1: \"text\" is not a string"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ocrprep_page *page;
        assert_fails(record_read(cases[i][0], strlen(cases[i][0]), &page, &test_error), OCRPREP_BAD_DATA, cases[i][1]);
        assert_null(page);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_survives),          cmocka_unit_test(a_caller_can_read_a_record),
        cmocka_unit_test(a_caller_can_read_every_key), cmocka_unit_test(random_names_and_numbers_survive),
        cmocka_unit_test(damaged_records_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
