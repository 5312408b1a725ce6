/* LabelMe, and the editors that grew out of it, such as X-AnyLabeling: a JSON file for each image. */
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "labels/fields/origin.h"
#include "labels/format.h"
#include "labels/syntax/base64.h"
#include "labels/syntax/json.h"

/* In our own files: the field that the texts were written to. */
#define TEXT_FIELD_KEY "ocrprep_text"
/* A flag of the whole image, which the editor shows as a box to tick. */
#define CONFIRMED_FLAG "confirmed"
/* With this many shapes for each different label, the labels are more like classes than texts. */
#define SHAPES_PER_CLASS 3

typedef enum label_use { LABEL_IS_TEXT, LABEL_IS_TYPE } label_use;

static bool recognise(const char *text)
{
    return mentions_key(text, "shapes");
}

static bool names_a_class(const char *label)
{
    static const char *const names[] = {DEFAULT_TYPE, "txt",       "word",      "line",        "textline", "text_line",
                                        "text-line",  "text line", "char",      "character",   "box",      "textbox",
                                        "text_box",   "region",    "paragraph", "handwriting", "文本",     "文字"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(label, names[i]) == 0)
            return true;
    return false;
}

/* AnyLabeling calls it "text". */
static const char *description_key(const json_t *shape)
{
    return json_string_length(json_object_get(shape, "text")) ? "text" : "description";
}

static bool can_be_cut(const json_t *shape)
{
    const char *kind = json_text_at(shape, "shape_type");
    return !kind || strstr(kind, "rectangle") || strcmp(kind, "polygon") == 0 || strcmp(kind, "quadrilateral") == 0 ||
           strcmp(kind, "rotation") == 0 || strcmp(kind, "mask") == 0;
}

static bool is_ignored(const json_t *shape)
{
    return json_says_ignore(shape) || json_says_ignore(json_object_get(shape, "flags")) ||
           json_says_ignore(json_object_get(shape, "attributes")) || is_ignore_mark(json_text_at(shape, "label")) ||
           is_ignore_mark(json_text_at(shape, description_key(shape)));
}

typedef struct label_census {
    size_t shapes, described, class_names, different;
} label_census;

static ocrprep_status count_labels(const json_t *shapes, label_census *found, ocrprep_error *error)
{
    json_t *seen = json_object();
    bool failed = !seen;
    for (size_t i = 0; i < json_array_size(shapes) && !failed; i++) {
        const json_t *shape = json_array_get(shapes, i);
        const char *label = json_text_at(shape, "label") ? json_text_at(shape, "label") : "";
        bool is_described = json_string_length(json_object_get(shape, description_key(shape))) > 0;
        if (!can_be_cut(shape) || (!is_described && (!*label || is_ignored(shape))))
            continue;
        found->shapes++;
        found->described += is_described;
        found->class_names += !*label || names_a_class(label);
        failed = json_object_set_new(seen, label, json_null()) != 0;
    }
    found->different = json_object_size(seen);
    json_decref(seen);
    return failed ? FAIL_MEMORY(error) : OCRPREP_OK;
}

/* People type the text into the label, with remarks as descriptions, or into the description, with a class as the
 * label. */
static ocrprep_status find_label_use(const label_file *file, const json_t *root, label_use *use, ocrprep_error *error)
{
    const labels_settings *settings = &file->settings->labels;
    const char *written_to = json_text_at(root, TEXT_FIELD_KEY);
    label_census found = {0};
    *use = settings->labelme_text == LABELME_LABEL ? LABEL_IS_TEXT : LABEL_IS_TYPE;
    if (settings->labelme_text != LABELME_AUTO || (written_to && strcmp(written_to, "description") == 0))
        return OCRPREP_OK;
    TRY(count_labels(json_object_get(root, "shapes"), &found, error));
    bool repeats = (found.different == 1 && found.shapes > 1) || found.shapes >= SHAPES_PER_CLASS * found.different;
    bool are_classes = found.class_names == found.shapes;
    if (found.described ? found.described == found.shapes || repeats || are_classes : are_classes && !written_to)
        return OCRPREP_OK;
    if (!found.described && (written_to || !repeats))
        *use = LABEL_IS_TEXT;
    else if (!settings->boxes_only)
        return FAIL(error, OCRPREP_BAD_DATA,
                    "%s: say --labelme-text label if the labels are the texts, or --labelme-text description if they "
                    "are classes",
                    found.described ? "only some shapes have a description" : "the labels repeat as classes do");
    return OCRPREP_OK;
}

/* X-AnyLabeling gives a score to each shape that its models made, and says whether a person has checked the page. */
static ocrprep_status read_origin(const json_t *root, const json_t *shape, ocrprep_region *region, ocrprep_error *error)
{
    const json_t *checked = json_object_get(root, "checked");
    if (json_is_true(checked) || json_is_true(json_object_get(json_object_get(root, "flags"), CONFIRMED_FLAG)))
        return OCRPREP_OK;
    if (json_is_false(checked) && !isnan(region->score) && !json_object_get(root, TEXT_FIELD_KEY))
        TRY(label_set_guessed(region, error));
    return label_apply_origin_tag(region, json_text_at(shape, ORIGIN_KEY), error);
}

static ocrprep_status read_shape(label_file *file, label_item *item, const json_t *root, const json_t *shape,
                                 label_use use, ocrprep_error *error)
{
    const char *kind = "polygon", *text = NULL;
    ocrprep_region *region;
    TRY(label_add_region(file, item, STARTS_ANYWHERE, &region, error));
    TRY(json_to_points(json_object_get(shape, "points"), &region->outline, error));
    TRY(json_peek_text(shape, "shape_type", &kind, error));
    const ocrprep_point *p = region->outline.items;
    if ((strcmp(kind, "rectangle") == 0 || strcmp(kind, "mask") == 0) && region->outline.count == 2)
        TRY(label_set_box(&region->outline, p[0].x, p[0].y, p[1].x, p[1].y, error));
    if (!can_be_cut(shape))
        label_set_fault(item, FAULT_SHAPE);

    TRY(json_get_real(shape, "score", &region->score, error));
    region->ignore = is_ignored(shape);
    if (use == LABEL_IS_TYPE)
        TRY(label_set_type(region, json_text_at(shape, "label"), error));
    TRY(json_peek_text(shape, use == LABEL_IS_TYPE ? description_key(shape) : "label", &text, error));
    TRY(label_set_marked_text(region, text, error));
    return read_origin(root, shape, region, error);
}

static ocrprep_status read_root(label_file *file, const json_t *root, ocrprep_error *error)
{
    const json_t *shapes = json_object_get(root, "shapes");
    if (!json_is_array(shapes))
        return FAIL(error, OCRPREP_BAD_DATA, "there is no list of \"shapes\"");
    label_item *item;
    TRY(label_file_add_page(file, json_text_at(root, "imagePath"), &item, error));
    TRY(json_get_count(root, "page", &item->page->number, error));
    label_set_size(item, json_number_value(json_object_get(root, "imageWidth")),
                   json_number_value(json_object_get(root, "imageHeight")));
    if (json_text_at(root, "imageData") && !base64_decode(json_text_at(root, "imageData"), &item->embedded))
        return FAIL(error, OCRPREP_BAD_DATA, "\"imageData\" is not base64");
    TRY(buffer_status(&item->embedded, error));
    label_use use;
    TRY(find_label_use(file, root, &use, error));
    for (size_t i = 0; i < json_array_size(shapes); i++)
        TRY(label_place(read_shape(file, item, root, json_array_get(shapes, i), use, error), "shape", i, error));
    return OCRPREP_OK;
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    return label_file_read_json(file, read_root, error);
}

static unsigned type_field(const ocrprep_settings *settings)
{
    return settings->labels.labelme_text == LABELME_DESCRIPTION ? HOLDS(TYPE) : 0;
}

static void add_shape(label_draft *draft, const ocrprep_region *region)
{
    buffer *out = &draft->out;
    const char *text = draft_marked_text(draft, region, ""), *type = region->type ? region->type : DEFAULT_TYPE;
    bool label_is_type = type_field(draft->settings);
    size_t count;
    const ocrprep_point *points = region_shape(region, &count);
    buffer_add_text(out, "\n{\"shape_type\": \"polygon\"");
    json_add_text_field(out, "label", label_is_type ? type : text);
    json_add_text_field(out, "description", label_is_type ? text : "");
    buffer_add_text(out, ", \"points\": ");
    json_add_points(out, points, count);
    json_add_number_field(out, "score", region->score, SCORE_DECIMALS);
    json_add_text_field(out, ORIGIN_KEY, origin_tag_if_needed(region, &(origin_tag){0}));
    buffer_add_text(out, ", \"group_id\": null, \"flags\": {}}");
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *out = &draft->out;
    bool has_guesses = false;
    for (size_t i = 0; i < page->regions.count; i++)
        has_guesses |= page->regions.items[i].text && origin_is_guess(region_origin(&page->regions.items[i]));
    buffer_printf(out, "{\"version\": \"5.5.0\", \"flags\": {%s}", has_guesses ? "\"" CONFIRMED_FLAG "\": false" : "");
    json_add_text_field(out, TEXT_FIELD_KEY, type_field(draft->settings) ? "description" : "label");
    json_add_text_field(out, "imagePath", image);
    if (page->number > 1)
        buffer_printf(out, ", \"page\": %d", page->number);
    buffer_printf(out, ", \"imageData\": null, \"imageHeight\": %d, \"imageWidth\": %d, \"shapes\": [", page->height,
                  page->width);
    for (size_t i = 0; i < page->regions.count; i++) {
        buffer_add_text(out, i ? "," : "");
        add_shape(draft, &page->regions.items[i]);
    }
    buffer_add_text(out, "\n]}\n");
}

const label_format labelme_format = {
    .name = "labelme",
    .summary = "LabelMe JSON",
    .extensions = ".json ",
    .recognise = recognise,
    .read = read_file,
    .needs_size = true,
    .holds = HOLDS_ANY_SHAPE | HOLDS(TEXT) | HOLDS(SCORE) | HOLDS(IGNORE) | HOLDS(EMPTY_PAGE) | HOLDS(PAGE_NUMBER) |
             HOLDS(ORIGIN),
    .also_holds = type_field,
    .write = write_page,
};
