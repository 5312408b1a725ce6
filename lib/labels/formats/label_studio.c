/* Label Studio tasks for its OCR template. A region is several results with one id, in percent of the image. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "geometry/measure.h"
#include "labels/fields/origin.h"
#include "labels/format.h"
#include "labels/formats/label_studio_reader.h"
#include "labels/syntax/json.h"

#define PERCENT_DECIMALS 5
/* In pixels: how far a corner may be from a true rectangle's, which covers the rounding of records. */
#define RECTANGLE_TOLERANCE 0.25

static bool is_rectangle(const ocrprep_region *region)
{
    const ocrprep_point *p = region->points;
    ocrprep_point fourth = {p[1].x + p[3].x - p[0].x, p[1].y + p[3].y - p[0].y};
    double lean = (p[1].x - p[0].x) * (p[3].x - p[0].x) + (p[1].y - p[0].y) * (p[3].y - p[0].y);
    return !region->outline.count && point_distance(fourth, p[2]) <= RECTANGLE_TOLERANCE &&
           fabs(lean) <= RECTANGLE_TOLERANCE * point_distance(p[0], p[1]);
}

static void add_geometry(buffer *out, const ocrprep_region *region, const ocrprep_page *page)
{
    double across = 100.0 / page->width, down = 100.0 / page->height;
    size_t count;
    const ocrprep_point *p = region_shape(region, &count);
    if (is_rectangle(region)) {
        buffer_add_text(out, "\"rotation\": ");
        buffer_add_number(out, fmod(atan2(p[1].y - p[0].y, p[1].x - p[0].x) * 180 / M_PI + 360, 360), PERCENT_DECIMALS);
        json_add_number_field(out, "x", p[0].x * across, PERCENT_DECIMALS);
        json_add_number_field(out, "y", p[0].y * down, PERCENT_DECIMALS);
        json_add_number_field(out, "width", point_distance(p[0], p[1]) * across, PERCENT_DECIMALS);
        json_add_number_field(out, "height", point_distance(p[0], p[3]) * down, PERCENT_DECIMALS);
        return;
    }
    buffer_add_text(out, "\"closed\": true, \"points\": [");
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, i ? ",[" : "[");
        buffer_add_number(out, p[i].x * across, PERCENT_DECIMALS);
        buffer_add_char(out, ',');
        buffer_add_number(out, p[i].y * down, PERCENT_DECIMALS);
        buffer_add_char(out, ']');
    }
    buffer_add_char(out, ']');
}

/* One of a region's results. `key` and `text` add a list of one string to its value. */
static void add_result(buffer *out, const ocrprep_page *page, size_t index, const char *control, const char *kind,
                       const char *key, const char *text)
{
    const ocrprep_region *region = &page->regions.items[index];
    buffer_printf(out,
                  "%s\n{\"id\": \"r%zu\", \"from_name\": \"%s\", \"to_name\": \"image\", \"type\": \"%s\", "
                  "\"original_width\": %d, \"original_height\": %d, \"image_rotation\": 0",
                  index || key ? "," : "", index + 1, control, kind, page->width, page->height);
    json_add_number_field(out, "score", region->score, SCORE_DECIMALS);
    if (strcmp(control, TEXT_CONTROL) == 0)
        json_add_text_field(out, ORIGIN_KEY, origin_tag_of(region, &(origin_tag){0}));
    buffer_add_text(out, ", \"value\": {");
    add_geometry(out, region, page);
    if (key) {
        buffer_printf(out, ", \"%s\": [", key);
        json_add_string(out, text);
        buffer_add_char(out, ']');
    }
    buffer_add_text(out, "}}");
}

static void add_url(label_draft *draft, const char *image)
{
    buffer *url = &draft->scratch;
    buffer_truncate(url, 0);
    buffer_add_text(url, draft->settings->labels.image_url);
    for (const unsigned char *byte = (const unsigned char *)image; *byte; byte++) {
        if (*byte < 0x80 && (isalnum(*byte) || strchr("/-._~", *byte)))
            buffer_add_char(url, *byte);
        else
            buffer_printf(url, "%%%02X", *byte);
    }
    json_add_string(&draft->out, buffer_text(url));
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *out = &draft->out;
    buffer_printf(out, "%s\n{\"data\": {\"ocr\": ", draft->pages ? "," : "");
    add_url(draft, image);
    json_add_number_field(out, "ocrprep_page", page->number > 1 ? page->number : NAN, 0);
    buffer_add_text(out, "}, \"predictions\": [{\"model_version\": \"ocrprep\", \"result\": [");
    double scores = 0;
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        const char *text = draft_marked_text(draft, region, "");
        bool box = is_rectangle(region);
        add_result(out, page, i, box ? "bbox" : "poly", box ? "rectangle" : "polygon", NULL, NULL);
        add_result(out, page, i, "label", "labels", "labels", region->type ? region->type : "Text");
        if (*text)
            add_result(out, page, i, TEXT_CONTROL, "textarea", "text", text);
        scores += region->score / (double)page->regions.count;
    }
    buffer_add_char(out, ']');
    json_add_number_field(out, "score", page->regions.count ? scores : NAN, SCORE_DECIMALS);
    buffer_add_text(out, "}]}");
}

static void begin(label_draft *draft)
{
    buffer_add_char(&draft->out, '[');
}

static void end(label_draft *draft)
{
    buffer_add_text(&draft->out, "\n]\n");
}

const label_format label_studio_format = {
    .name = "label-studio",
    .summary = "Label Studio tasks for its OCR template",
    .extensions = ".json ",
    .recognise = label_studio_recognise,
    .read = label_studio_read,
    .file_name = "tasks.json",
    .needs_size = true,
    .holds = HOLDS_ANY_SHAPE | HOLDS(TEXT) | HOLDS(SCORE) | HOLDS(TYPE) | HOLDS(IGNORE) | HOLDS(EMPTY_PAGE) |
             HOLDS(PAGE_NUMBER) | HOLDS(NAME) | HOLDS(ORIGIN),
    .naming = NAMED_AS_GIVEN,
    .begin = begin,
    .write = write_page,
    .end = end,
};
