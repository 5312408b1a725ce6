/* A drawn page with boxes that stand in for the network's, for testing passes one at a time. */
#ifndef SUPPORT_DRAWN_PAGE_H
#define SUPPORT_DRAWN_PAGE_H

#include "detect/detect.h"
#include "support/canvas.h"

enum { DRAWN_SIZE = 20 }; /* of all text, and the height of its boxes, in pixels */

typedef struct drawn_page {
    ocrprep_image *image;
    detect_options options;
    text_page text;
    float answer;
} drawn_page;

/* For cmocka: each test gets a white page of 800 x 600 with the default options, and no boxes. */
int drawn_page_new(void **state);
int drawn_page_free(void **state);
#define DRAWN_TEST(test) cmocka_unit_test_setup_teardown(test, drawn_page_new, drawn_page_free)

/* Draws text whose baseline starts at (x, y), and returns the bounds of its ink. */
bounds draw_text(drawn_page *page, float x, float y, const char *text);
/* Adds a kept, level box that scores 0.9, around text whose baseline is at y. It is valid until the next is added. */
text_box *add_box(drawn_page *page, float left, float right, float y);
/* Both: the box is a little longer than the ink, as the network's are. */
text_box *add_text(drawn_page *page, float x, float y, const char *text);

/* Makes the classifier give this answer to every question about every box. */
void answer_with(drawn_page *page, float logit);

/* Runs the passes whose names are listed, with spaces between, and no others. */
void run_passes(drawn_page *page, const char *names);

size_t kept_count(const drawn_page *page);
/* The kept box that holds the point, or NULL. */
const text_box *kept_at(const drawn_page *page, float x, float y);

#endif
