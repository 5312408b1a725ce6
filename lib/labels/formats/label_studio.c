/* Label Studio tasks for its OCR template. A region is several results with one id, in percent of the image. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "geometry/measure.h"
#include "labels/format.h"
#include "labels/syntax/json.h"

#define PERCENT_DECIMALS 5
/* In pixels: how far a corner may be from a true rectangle's, which covers the rounding of records. */
#define RECTANGLE_TOLERANCE 0.25
#define UPLOAD_TAG_LENGTH 8

static bool recognise(const char *text)
{
    return mentions_key(text, "data") && (mentions_key(text, "predictions") || mentions_key(text, "annotations") ||
                                          mentions_key(text, "completions"));
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void add_path_of_url(buffer *path, const char *url, const char *prefix)
{
    const char *local = strstr(url, "?d="), *name = strrchr(url, '/');
    if (*prefix && strncmp(url, prefix, strlen(prefix)) == 0)
        url += strlen(prefix);
    else if (local)
        url = local + strlen("?d=");
    else if (name && strstr(url, "/upload/") && strspn(name + 1, "0123456789abcdef") == UPLOAD_TAG_LENGTH &&
             name[UPLOAD_TAG_LENGTH + 1] == '-')
        url = name + UPLOAD_TAG_LENGTH + 2; /* Label Studio puts a tag before the name of an uploaded file. */
    for (; *url && *url != '?'; url++) {
        bool coded = url[0] == '%' && isxdigit((unsigned char)url[1]) && isxdigit((unsigned char)url[2]);
        buffer_add_char(path, coded ? (char)strtol((const char[]){url[1], url[2], 0}, NULL, 16) : *url);
        url += coded ? 2 : 0;
    }
}

/* The key is the project's own choice. */
static const char *find_image_url(const json_t *data)
{
    const char *url = json_text_at(data, json_object_get(data, "ocr") ? "ocr" : "image"), *key;
    const json_t *value;
    json_object_foreach((json_t *)data, key,
                        value) if (!url && json_is_string(value) && strchr(json_string_value(value), '/')) url =
        json_string_value(value);
    return url;
}

/* The last that was not cancelled. *others counts the rest. */
static const json_t *last_submitted(const json_t *attempts, size_t *others)
{
    const json_t *last = NULL;
    for (size_t i = 0; i < json_array_size(attempts); i++) {
        const json_t *attempt = json_array_get(attempts, i);
        if (json_is_true(json_object_get(attempt, "was_cancelled")) ||
            json_is_true(json_object_get(attempt, "skipped")))
            continue;
        *others += last != NULL;
        last = attempt;
    }
    return last;
}

/* `unit` is one percent of the image in pixels. */
static ocrprep_status read_shape(const json_t *value, ocrprep_point unit, polygon *shape, ocrprep_error *error)
{
    if (json_object_get(value, "points")) {
        TRY(json_to_points(json_object_get(value, "points"), shape, error));
        for (size_t i = 0; i < shape->count; i++)
            shape->items[i] = (ocrprep_point){shape->items[i].x * unit.x, shape->items[i].y * unit.y};
        return OCRPREP_OK;
    }
    float x = NAN, y = NAN, width = NAN, height = NAN, degrees = 0;
    TRY(json_get_real(value, "x", &x, error));
    TRY(json_get_real(value, "y", &y, error));
    TRY(json_get_real(value, "width", &width, error));
    TRY(json_get_real(value, "height", &height, error));
    TRY(json_get_real(value, "rotation", &degrees, error));
    if (isnan(x + y + width + height))
        return FAIL(error, OCRPREP_BAD_DATA, "a rectangle needs \"x\", \"y\", \"width\" and \"height\"");
    double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
    for (int corner = 0; corner < 4; corner++) {
        double along = corner == 1 || corner == 2 ? width * unit.x : 0, down = corner >= 2 ? height * unit.y : 0;
        ocrprep_point point = {x * unit.x + along * cosine - down * sine, y * unit.y + along * sine + down * cosine};
        TRY(polygon_add(shape, point, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status start_region(label_file *file, label_item *item, const json_t *result, ocrprep_error *error)
{
    const json_t *value = json_object_get(result, "value");
    label_set_size(item, number_at(result, "original_width"), number_at(result, "original_height"));
    ocrprep_point unit = {item->page->width / 100.0, item->page->height / 100.0};
    if (!item->page->width) {
        if (number_at(value, "rotation") != 0)
            return FAIL(error, OCRPREP_BAD_DATA, "a turned rectangle needs \"original_width\" and \"original_height\"");
        unit = (ocrprep_point){1, 1};
        item->span_width = item->span_height = 100;
    } else if (item->span_width) {
        return FAIL(error, OCRPREP_BAD_DATA, "it has an \"original_width\", and earlier results have none");
    }
    ocrprep_region *region;
    TRY(label_add_region(file, item, json_object_get(value, "points") ? STARTS_ANYWHERE : STARTS_TOP_LEFT, &region,
                         error));
    return read_shape(value, unit, &region->outline, error);
}

static ocrprep_status read_text(const json_t *lines, ocrprep_region *region, ocrprep_error *error)
{
    buffer text = {0};
    buffer_add_text(&text, json_is_string(lines) ? json_string_value(lines) : "");
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (json_is_string(json_array_get(lines, i)))
            buffer_printf(&text, "%s%s", i ? "\n" : "", json_string_value(json_array_get(lines, i)));
    ocrprep_status status = text.failed ? FAIL_MEMORY(error) : label_set_marked_text(region, text.data, error);
    buffer_free(&text);
    return status;
}

/* `places` leads from each id so far to its region. */
static ocrprep_status read_result(label_file *file, label_item *item, const json_t *result, json_t *places,
                                  ocrprep_error *error)
{
    const json_t *value = json_object_get(result, "value");
    const char *id = json_text_at(result, "id"), *kind = json_text_at(result, "type");
    const json_t *known = id ? json_object_get(places, id) : NULL;
    size_t place = known ? (size_t)json_integer_value(known) : item->page->regions.count;
    if (!known) {
        if (!json_object_get(value, "points") && !json_object_get(value, "height"))
            return OCRPREP_OK; /* a relation, or a choice about the whole image */
        TRY(start_region(file, item, result, error));
        if (id && json_object_set_new(places, id, json_integer(place)))
            return FAIL_MEMORY(error);
    }
    ocrprep_region *region = &item->page->regions.items[place];
    TRY(json_get_real(result, "score", &region->score, error));
    if (kind && strstr(kind, "labels"))
        TRY(label_set_type(region, json_string_value(json_array_get(json_object_get(value, kind), 0)), error));
    return read_text(json_object_get(value, "text"), region, error);
}

static ocrprep_status choose_results(const json_t *task, ocrprep_page *page, const json_t **results,
                                     ocrprep_error *error)
{
    const json_t *work = json_object_get(task, json_object_get(task, "completions") ? "completions" : "annotations");
    size_t others = 0;
    const json_t *chosen = last_submitted(work, &others);
    if (!chosen && work)
        TRY(page_warn(page, error, UNCHECKED_WARNING));
    if (!chosen)
        chosen = last_submitted(json_object_get(task, "predictions"), &others);
    if (others)
        TRY(page_warn(page, error, "the task was labelled %zu times, and only the last was read", others + 1));
    if (!json_is_object(chosen))
        return text_replace(&page->error, "the task has no annotation or prediction", error);
    return json_get_array(chosen, "result", results, error);
}

static ocrprep_status read_task(label_file *file, const json_t *task, ocrprep_error *error)
{
    const json_t *data = json_object_get(task, "data"), *results = NULL;
    const char *url = find_image_url(data);
    if (!url)
        return FAIL(error, OCRPREP_BAD_DATA, "its \"data\" names no image");
    label_item *item;
    buffer path = {0};
    add_path_of_url(&path, url, file->settings->labels.image_url);
    ocrprep_status status = path.failed ? FAIL_MEMORY(error) : label_file_add_page(file, path.data, &item, error);
    buffer_free(&path);
    TRY(status);
    TRY(json_get_count(data, "ocrprep_page", &item->page->number, error));
    TRY(choose_results(task, item->page, &results, error));

    json_t *places = json_object();
    status = places ? OCRPREP_OK : FAIL_MEMORY(error);
    for (size_t i = 0; status == OCRPREP_OK && i < json_array_size(results); i++)
        status = label_place(read_result(file, item, json_array_get(results, i), places, error), "result", i, error);
    json_decref(places);
    return status;
}

static ocrprep_status read_root(label_file *file, const json_t *root, ocrprep_error *error)
{
    if (json_is_object(root))
        return read_task(file, root, error);
    for (size_t i = 0; i < json_array_size(root); i++)
        TRY(label_place(read_task(file, json_array_get(root, i), error), "task", i, error));
    return OCRPREP_OK;
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    return label_file_read_json(file, read_root, error);
}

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
            add_result(out, page, i, "transcription", "textarea", "text", text);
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
    .recognise = recognise,
    .read = read_file,
    .file_name = "tasks.json",
    .needs_size = true,
    .holds = HOLDS_ANY_SHAPE | HOLDS(TEXT) | HOLDS(SCORE) | HOLDS(TYPE) | HOLDS(IGNORE) | HOLDS(EMPTY_PAGE) |
             HOLDS(PAGE_NUMBER) | HOLDS(NAME),
    .naming = NAMED_AS_GIVEN,
    .begin = begin,
    .write = write_page,
    .end = end,
};
