/* Draws test pages with stb_truetype. */
#ifndef SUPPORT_CANVAS_H
#define SUPPORT_CANVAS_H

#include "core/image.h"

typedef struct pen {
    const char *font; /* "sans" (or NULL), "bold", "serif", "mono" or "cjk" */
    float size;       /* of the em, in pixels */
    float x, y;       /* where the baseline starts */
    float angle;      /* in degrees, clockwise */
    float spacing;    /* added between letters, in ems */
    float radius;     /* if not 0, the baseline bends: clockwise (an arch) for a positive radius */
    float width;      /* if not 0, the spaces stretch so that the line is this long */
    uint8_t colour[3];
} pen;

/* A white page of 1 or 3 channels. */
ocrprep_image *canvas_new(int width, int height, int channels);

/* Draws UTF-8 text. `ink`, if given, receives the corners of its ink, clockwise from the text's top left. */
void canvas_text(ocrprep_image *page, pen style, const char *text, ocrprep_point ink[4]);
void canvas_box(ocrprep_image *page, int x, int y, int width, int height, const uint8_t colour[3]);

#endif
