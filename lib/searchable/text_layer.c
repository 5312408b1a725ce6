#include "searchable/text_layer.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "geometry/quad.h"
#include "geometry/region_box.h"
#include "searchable/font.h"
#include "unicode/bidi.h"

/* In heights of a word's box. The text leaves a margin free, or programs would take two words for one. */
#define MARGIN 0.1F
/* poppler cuts a word that is not level into pieces. So one within 2 degrees, of which this is the sine, is laid level.
 */
#define MOST_SNAP 0.035F

void pdf_add_matrix(buffer *out, const double matrix[6], const char *command)
{
    for (int i = 0; i < 6; i++) {
        buffer_add_number(out, matrix[i], 6);
        buffer_add_char(out, ' ');
    }
    buffer_printf(out, "%s\n", command);
}

typedef struct layer_writer {
    text_layer *layer;
    int plane;    /* of the current font; -1 before the first */
    buffer drawn; /* the current word, from left to right */
} layer_writer;

static int32_t next_printable(const char **text)
{
    int32_t character = utf8_next(text);
    return character < 0 ? 0xFFFD : MAX(character, ' ');
}

static void show_text(layer_writer *writer, const char *text)
{
    buffer *out = &writer->layer->commands;
    for (bool is_open = false; *text; is_open = true) {
        int32_t character = next_printable(&text);
        if (character >> 16 != writer->plane) {
            writer->plane = character >> 16;
            writer->layer->planes |= 1U << writer->plane;
            buffer_printf(out, "%s" FONT_NAME " 1 Tf ", is_open ? "> Tj " : "", writer->plane);
            is_open = false;
        }
        buffer_printf(out, "%s%04X", is_open ? "" : "<", (unsigned)character & 0xFFFF);
    }
    buffer_add_text(out, "> Tj\n");
}

/* Turns the box to the nearest quarter turn, if that is near. */
static bool snap(oriented_box *box)
{
    bool is_level = fabsf(box->axis.x) > fabsf(box->axis.y);
    if (fabsf(is_level ? box->axis.y : box->axis.x) > MOST_SNAP)
        return false;
    box->axis =
        is_level ? (ocrprep_point){copysignf(1, box->axis.x), 0} : (ocrprep_point){0, copysignf(1, box->axis.y)};
    return true;
}

static ocrprep_status add_word(layer_writer *writer, const ocrprep_point corners[4], int quarters, const char *text,
                               ocrprep_error *error)
{
    ocrprep_point quad[4];
    memcpy(quad, corners, sizeof quad);
    quad_start_at(quad, (4 - quarters) % 4);
    oriented_box box = box_of_corners(quad);
    if (!*text || !(box.length > 0 && box.height > 0))
        return OCRPREP_OK;
    buffer_truncate(&writer->drawn, 0);
    TRY(bidi_to_drawn(text, ANY_RIGHT_TO_LEFT, &writer->drawn, error));
    const char *drawn = writer->drawn.data;

    buffer *out = &writer->layer->commands;
    bool is_slanted = !snap(&box);
    float length = MAX(box.length - 2 * MARGIN * box.height, box.length / 2), size = (1 - 2 * MARGIN) * box.height;
    double advance = length / (double)utf8_length(drawn) * FONT_EM / FONT_ADVANCE;
    ocrprep_point start = box_to_page(&box, -length / 2, size * ((float)FONT_ASCENT / FONT_EM - 0.5F));
    pdf_add_matrix(
        out,
        (double[]){advance * box.axis.x, advance * box.axis.y, size * box.axis.y, -size * box.axis.x, start.x, start.y},
        "Tm");
    if (is_slanted) { /* this keeps it in one piece */
        buffer_add_text(out, "/Span << /ActualText <FEFF");
        for (const char *next = drawn; *next;)
            font_add_utf16(out, next_printable(&next));
        buffer_add_text(out, "> >> BDC\n");
    }
    show_text(writer, drawn);
    buffer_add_text(out, is_slanted ? "EMC\n" : "");
    show_text(writer, " ");
    return OCRPREP_OK;
}

/* A text that no recogniser gave has no words, and is spread over its line. */
static ocrprep_status add_line(layer_writer *writer, const ocrprep_region *region, ocrprep_error *error)
{
    int quarters = region_quarters(region);
    if (region->words.count == 0)
        return add_word(writer, region->points, quarters, region->text, error);
    for (const region_word *word = region->words.items; word < region->words.items + region->words.count; word++)
        TRY(add_word(writer, word->points, quarters, word->text, error));
    return OCRPREP_OK;
}

ocrprep_status text_layer_make(const ocrprep_page *page, text_layer *layer, ocrprep_error *error)
{
    layer_writer writer = {layer, -1};
    ocrprep_status status = OCRPREP_OK;
    buffer_add_text(&layer->commands, "BT 3 Tr\n"); /* mode 3 neither fills nor strokes */
    for (size_t i = 0; i < page->regions.count && status == OCRPREP_OK; i++)
        if (page->regions.items[i].text && !page->regions.items[i].skipped)
            status = add_line(&writer, &page->regions.items[i], error);
    buffer_add_text(&layer->commands, "ET\n");
    buffer_free(&writer.drawn);
    return status == OCRPREP_OK ? buffer_status(&layer->commands, error) : status;
}
