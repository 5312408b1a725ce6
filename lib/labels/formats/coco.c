/* COCO, with the text under MMOCR's key. Reading also takes the COCO-Text and TextOCR dialects. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "geometry/measure.h"
#include "labels/fields/origin.h"
#include "labels/format.h"
#include "labels/syntax/json.h"

typedef struct coco_index {
    json_t *pages;      /* an image's id, to its place in the file's pages */
    json_t *categories; /* a category's id, to its name */
} coco_index;

typedef ocrprep_status entry_reader(label_file *file, coco_index *index, const json_t *entry, ocrprep_error *error);

static bool recognise(const char *text)
{
    return mentions_key(text, "image_id") || (mentions_key(text, "images") && mentions_key(text, "annotations"));
}

/* Ids are numbers or strings. */
static const char *id_at(const json_t *entry, const char *key, char spelled[32])
{
    const json_t *id = json_object_get(entry, key);
    snprintf(spelled, 32, "%.0f", json_number_value(id));
    return json_is_string(id) ? json_string_value(id) : json_is_number(id) ? spelled : "(none)";
}

static ocrprep_status read_category(label_file *file, coco_index *index, const json_t *category, ocrprep_error *error)
{
    (void)file;
    char spelled[32];
    json_t *name = json_object_get(category, "name");
    return name && json_object_set(index->categories, id_at(category, "id", spelled), name) ? FAIL_MEMORY(error)
                                                                                            : OCRPREP_OK;
}

static ocrprep_status read_image(label_file *file, coco_index *index, const json_t *image, ocrprep_error *error)
{
    char spelled[32];
    const char *id = id_at(image, "id", spelled), *name = json_text_at(image, "file_name");
    if (!name)
        return FAIL(error, OCRPREP_BAD_DATA, "it has no \"file_name\"");
    if (json_object_get(index->pages, id))
        return FAIL(error, OCRPREP_BAD_DATA, "an earlier image has the same id, %s", id);
    if (json_object_set_new(index->pages, id, json_integer(file->pages.count)))
        return FAIL_MEMORY(error);
    label_item *item;
    TRY(label_file_add_page(file, name, &item, error));
    label_set_size(item, json_number_value(json_object_get(image, "width")),
                   json_number_value(json_object_get(image, "height")));
    return json_get_count(image, "page", &item->page->number, error);
}

/* The annotation's one polygon, under any dialect's key, or NULL. */
static const json_t *find_outline(const json_t *annotation)
{
    static const char *const keys[] = {"segmentation", "mask", "points", "polygon"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *value = json_object_get(annotation, keys[i]);
        value = json_array_size(value) == 1 ? json_array_get(value, 0) : value;
        const json_t *first = json_array_get(value, 0);
        if (json_is_number(first) ? json_array_size(value) >= 6 : json_array_size(first) == 2)
            return value;
    }
    return NULL;
}

static void turn_about_centre(polygon *box, double clockwise)
{
    ocrprep_point centre = point_between(box->items[0], box->items[2], 0.5F);
    double cosine = cos(clockwise * M_PI / 180), sine = sin(clockwise * M_PI / 180);
    for (ocrprep_point *corner = box->items; corner < box->items + 4; corner++) {
        double x = corner->x - centre.x, y = corner->y - centre.y;
        *corner = (ocrprep_point){centre.x + x * cosine - y * sine, centre.y + x * sine + y * cosine};
    }
}

/* CVAT gives a turned rectangle as the level one and a clockwise "rotation". Detectron2 has boxes by two corners (its
 * "bbox_mode" 0), and by a centre, a size and an anticlockwise angle. */
static ocrprep_status read_box(const json_t *annotation, ocrprep_region *region, ocrprep_error *error)
{
    const json_t *numbers = json_object_get(annotation, "bbox");
    size_t count = json_array_size(numbers);
    double n[5];
    for (size_t i = 0; i < COUNT_OF(n); i++) {
        if (count < 4 || count > 5 || (i < count && !json_is_number(json_array_get(numbers, i))))
            return FAIL(error, OCRPREP_BAD_DATA, "its \"bbox\" is not four numbers");
        n[i] = CLAMP(json_number_value(json_array_get(numbers, i)), -LARGEST_NUMBER, LARGEST_NUMBER);
    }
    int mode = count == 4 ? 1 : -1;
    float clockwise = -n[4];
    TRY(json_get_count(annotation, "bbox_mode", &mode, error));
    TRY(json_get_real(json_object_get(annotation, "attributes"), "rotation", &clockwise, error));
    if (count == 4 ? mode > 1 : mode != 4)
        return FAIL(error, OCRPREP_BAD_DATA, "its \"bbox\" has %zu numbers, and no \"bbox_mode\" that fits", count);
    double left = mode == 4 ? n[0] - n[2] / 2 : n[0], top = mode == 4 ? n[1] - n[3] / 2 : n[1];
    TRY(label_set_box(&region->outline, left, top, mode ? left + n[2] : n[2], mode ? top + n[3] : n[3], error));
    if (clockwise != 0) {
        turn_about_centre(&region->outline, clockwise);
        region->angle = remainderf(clockwise, 360);
    }
    return OCRPREP_OK;
}

/* A mask, or a shape in several parts, is known by its box. */
static ocrprep_status read_shape(const json_t *annotation, label_item *item, ocrprep_region *region,
                                 ocrprep_error *error)
{
    if (find_outline(annotation))
        return json_to_points(find_outline(annotation), &region->outline, error);
    if (json_array_size(json_object_get(annotation, "bbox")))
        return read_box(annotation, region, error);
    label_set_fault(item, FAULT_SHAPE);
    return OCRPREP_OK;
}

/* The text under any of the keys that people use, in any letter case, or NULL. */
static const json_t *find_text(const json_t *object)
{
    static const char *const names[] = {"text", "utf8_string", "transcription", "transcript"};
    const char *key;
    const json_t *value;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        json_object_foreach((json_t *)object, key, value)
        {
            if (strcasecmp(key, names[i]) == 0 && !json_is_null(value))
                return value;
        }
    }
    return NULL;
}

/* An attribute's name is the project's own choice, so one that may hold the text is reported, once for a page. */
static ocrprep_status report_attributes(const json_t *attributes, ocrprep_page *page, ocrprep_error *error)
{
    const char *key;
    const json_t *value;
    json_object_foreach((json_t *)attributes, key, value)
    {
        if (json_string_length(value) && !name_means_ignore(key) && !page->warnings.count)
            return page_warn(page, error,
                             "the attribute \"%.40s\" was not read; one that holds the text must be named \"text\"",
                             key);
    }
    return OCRPREP_OK;
}

static ocrprep_status read_text(const json_t *annotation, ocrprep_page *page, ocrprep_region *region,
                                ocrprep_error *error)
{
    const json_t *attributes = json_object_get(annotation, "attributes");
    const json_t *value = find_text(annotation) ? find_text(annotation) : find_text(attributes);
    const char *text = json_string_value(value), *legibility = json_text_at(annotation, "legibility");
    if (value && !text)
        return FAIL(error, OCRPREP_BAD_DATA, "its text is not a string");
    /* COCO-Text says whether each word is legible. TextOCR does not, and gives a full stop for one that is not. */
    bool is_stop = text && strcmp(text, ".") == 0 && value == json_object_get(annotation, "utf8_string");
    region->ignore |= json_says_ignore(annotation) || json_says_ignore(attributes) || name_means_ignore(legibility);
    if (!text)
        return report_attributes(attributes, page, error);
    TRY(label_set_marked_text(region, is_stop && !legibility ? IGNORE_MARK : text, error));
    return label_apply_origin_tag(region, json_text_at(annotation, ORIGIN_KEY), error);
}

static ocrprep_status read_annotation(label_file *file, coco_index *index, const json_t *annotation,
                                      ocrprep_error *error)
{
    char spelled[32];
    const char *id = id_at(annotation, "image_id", spelled);
    const json_t *place = json_object_get(index->pages, id);
    if (!place)
        return FAIL(error, OCRPREP_BAD_DATA, "no image has its \"image_id\", %s", id);
    ocrprep_region *region;
    label_item *item = file->pages.items[json_integer_value(place)];
    TRY(label_add_region(file, item, STARTS_ANYWHERE, &region, error));
    TRY(read_shape(annotation, item, region, error));
    TRY(json_get_real(annotation, "score", &region->score, error));
    TRY(json_get_switch(annotation, "iscrowd", &region->ignore, error));
    TRY(label_set_type(region, json_text_at(index->categories, id_at(annotation, "category_id", spelled)), error));
    return read_text(annotation, item->page, region, error);
}

/* COCO keeps its entries in lists, and the dialects in objects under another key. */
static ocrprep_status read_entries(label_file *file, coco_index *index, const json_t *root, const char *list_key,
                                   const char *object_key, entry_reader *read, ocrprep_error *error)
{
    const json_t *list = NULL, *entry;
    const char *key;
    size_t count = 0;
    TRY(json_get_array(root, list_key, &list, error));
    for (; count < json_array_size(list); count++)
        TRY(label_place(read(file, index, json_array_get(list, count), error), list_key, count, error));
    json_object_foreach(json_object_get(root, object_key), key, entry)
        TRY(label_place(read(file, index, entry, error), object_key, count++, error));
    return OCRPREP_OK;
}

static ocrprep_status read_root(label_file *file, const json_t *root, ocrprep_error *error)
{
    if (!json_object_get(root, "images") && !json_object_get(root, "imgs"))
        return FAIL(error, OCRPREP_BAD_DATA, "there is no list of \"images\"; a COCO results file names none");
    coco_index index = {json_object(), json_object()};
    ocrprep_status status = index.pages && index.categories ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = read_entries(file, &index, root, "categories", "cats", read_category, error);
    if (status == OCRPREP_OK)
        status = read_entries(file, &index, root, "images", "imgs", read_image, error);
    if (status == OCRPREP_OK)
        status = read_entries(file, &index, root, "annotations", "anns", read_annotation, error);
    json_decref(index.pages);
    json_decref(index.categories);
    return status;
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    return label_file_read_json(file, read_root, error);
}

static void begin(label_draft *draft)
{
    buffer_add_text(&draft->out, "{\"info\": {}, \"licenses\": [], \"annotations\": [");
}

static void add_annotation(label_draft *draft, const ocrprep_region *region, size_t id)
{
    buffer *out = &draft->out;
    size_t count;
    const ocrprep_point *points = region_shape(region, &count);
    bounds box = polygon_bounds(points, count);
    buffer_printf(out, "%s\n{\"id\": %zu, \"image_id\": %zu, \"category_id\": %zu, \"iscrowd\": %d", id > 1 ? "," : "",
                  id, draft->pages + 1, draft_type_number(draft, region->type) + 1, region->ignore);
    json_add_number_field(out, "area", polygon_area(points, count), POINT_DECIMALS);
    buffer_add_text(out, ", \"bbox\": [");
    json_add_coordinates(out,
                         (const ocrprep_point[]){{box.left, box.top}, {box.right - box.left, box.bottom - box.top}}, 2);
    buffer_add_text(out, "], \"segmentation\": [[");
    json_add_coordinates(out, points, count);
    buffer_add_text(out, "]], \"text\": ");
    json_add_escaped(out, draft_marked_text(draft, region, ""), ESCAPE_TO_ASCII);
    json_add_number_field(out, "score", region->score, SCORE_DECIMALS);
    json_add_text_field(out, ORIGIN_KEY, origin_tag_if_needed(region, &(origin_tag){0}));
    buffer_add_char(out, '}');
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *images = &draft->held;
    buffer_printf(images, "%s\n{\"id\": %zu, \"file_name\": ", draft->pages ? "," : "", draft->pages + 1);
    json_add_escaped(images, image, ESCAPE_TO_ASCII);
    buffer_printf(images, ", \"width\": %d, \"height\": %d", page->width, page->height);
    json_add_number_field(images, "page", page->number > 1 ? page->number : NAN, 0);
    buffer_add_char(images, '}');
    for (size_t i = 0; i < page->regions.count; i++)
        add_annotation(draft, &page->regions.items[i], draft->regions + i + 1);
}

static void end(label_draft *draft)
{
    buffer_printf(&draft->out, "\n], \"images\": [%s\n], \"categories\": [", buffer_text(&draft->held));
    draft_type_number(draft, NULL);
    for (size_t i = 0; i < draft->types.count; i++) {
        buffer_printf(&draft->out, "%s{\"id\": %zu, \"name\": ", i ? ", " : "", i + 1);
        json_add_escaped(&draft->out, draft->types.items[i], ESCAPE_TO_ASCII);
        buffer_add_char(&draft->out, '}');
    }
    buffer_add_text(&draft->out, "]}\n");
}

const label_format coco_format = {
    .name = "coco",
    .summary = "COCO JSON",
    .extensions = ".json ",
    .recognise = recognise,
    .read = read_file,
    .file_name = "coco.json",
    .needs_size = true,
    .holds = HOLDS_ANY_SHAPE | HOLDS(TEXT) | HOLDS(SCORE) | HOLDS(TYPE) | HOLDS(IGNORE) | HOLDS(EMPTY_PAGE) |
             HOLDS(PAGE_NUMBER) | HOLDS(ORIGIN),
    .begin = begin,
    .write = write_page,
    .end = end,
};
