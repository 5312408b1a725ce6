/* A straight line's outline leaves out what reaches in from its neighbours, and nothing of its own. */
#include "support/test.h"

#include "detect/outline.h"
#include "geometry/measure.h"
#include "support/canvas.h"

typedef struct ink_count {
    int all, inside;
} ink_count;

/* The dark pixels of `drawn` within the box, and how many of them the outline holds. */
static ink_count count_ink(const ocrprep_image *drawn, const ocrprep_region *region)
{
    ink_count count = {0};
    for (int y = 0; y < drawn->height; y++) {
        for (int x = 0; x < drawn->width; x++) {
            ocrprep_point centre = {x + 0.5f, y + 0.5f};
            if (image_row(drawn, y)[x] < 128 && polygon_contains(region->points, 4, centre)) {
                count.all++;
                count.inside += polygon_contains(region->mask.items, region->mask.count, centre);
            }
        }
    }
    return count;
}

static void check_outline(float size, bool is_light_on_dark)
{
    ocrprep_image *own = canvas_new(900, 300, 1), *others = canvas_new(900, 300, 1), *both = canvas_new(900, 300, 1);
    ocrprep_point box[4];
    canvas_text(own, (pen){.size = size, .x = 20, .y = 150}, "mini quota, été nice", box);
    canvas_text(others, (pen){.size = size, .x = 20, .y = 150 - size}, "gypsy jugs pay gap", NULL);
    canvas_text(others, (pen){.size = size, .x = 20, .y = 150 + size}, "Hold the kettle, Bill", NULL);
    for (size_t i = 0; i < both->stride * both->height; i++)
        both->pixels[i] = (uint8_t)(own->pixels[i] * others->pixels[i] / 255) ^ (is_light_on_dark ? 255 : 0);
    for (int i = 0; i < 4; i++)
        box[i].y += (i < 2 ? -0.15f : 0.15f) * size;

    ocrprep_page *page;
    assert_ok(ocrprep_page_new(NULL, 1, &page, &test_error));
    assert_ok(ocrprep_page_add(page, box, &test_error));
    assert_ok(outline_regions(ocrprep_image_view(both), NULL, page, &test_error));
    ink_count kept = count_ink(own, page->regions.items), strays = count_ink(others, page->regions.items);
    assert_true(kept.inside >= 0.995 * kept.all);
    assert_true(strays.all > size && strays.inside < 0.05 * strays.all);
    ocrprep_page_free(page);
    ocrprep_image_free(own);
    ocrprep_image_free(others);
    ocrprep_image_free(both);
}

static void tails_and_ascenders_of_other_lines_are_outside(void **state)
{
    (void)state;
    check_outline(24, false);
    check_outline(80, false);
    check_outline(40, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(tails_and_ascenders_of_other_lines_are_outside)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
