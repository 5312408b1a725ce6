#include "labels/formats/label_studio_reader.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "codecs/document.h"
#include "core/memory.h"
#include "labels/fields/origin.h"
#include "labels/format.h"
#include "labels/syntax/json.h"

#define UPLOAD_TAG_LENGTH 8

typedef struct task_reader {
    label_file *file;
    const json_t *data, *results;
    bool is_prediction;
    const char *url; /* of the image whose regions are being read */
    label_item *item;
    json_t *places; /* a result's id, to its region's place on that page */
} task_reader;

bool label_studio_recognise(const char *text)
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

static bool names_image(const json_t *value)
{
    const char *url = json_string_value(value);
    char name[PATH_MAX];
    if (!url)
        return false;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(url, "?"), url);
    return path_has_image_extension(name) || path_has_image_extension(url);
}

static bool is_drawn_on(const json_t *result)
{
    static const char *const keys[] = {"points", "x", "rle", "vertices", "imageDataURL"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_object_get(json_object_get(result, "value"), keys[i]))
            return true;
    return false;
}

/* The field of the task's data that has its one image, or its one list of them. NULL if there are several. */
static const json_t *only_image_field(const json_t *data)
{
    const char *key;
    const json_t *value, *image = NULL, *path = NULL;
    json_object_foreach((json_t *)data, key, value)
    {
        const json_t *first = json_is_array(value) ? json_array_get(value, 0) : value;
        if (names_image(first) && image)
            return NULL;
        image = names_image(first) ? value : image;
        path = !path && json_is_string(first) && strchr(json_string_value(first), '/') ? value : path;
    }
    return image ? image : path;
}

/* The labelling interface says which field of the data an image shows, and the export does not. A result only names
 * the image. That is often its field's name too, but the OCR template shows the field "ocr" as "image". */
static const json_t *image_field_of(const json_t *data, const char *name)
{
    bool is_usual = !name || strcmp(name, "image") == 0;
    const json_t *field = json_object_get(data, !is_usual ? name : json_object_get(data, "ocr") ? "ocr" : "image");
    const json_t *first = json_is_array(field) ? json_array_get(field, 0) : field;
    return (is_usual ? json_is_string(first) : names_image(first)) ? field : only_image_field(data);
}

/* `result` may be NULL. NULL if the image cannot be told. */
static const char *image_url_of(const json_t *data, const json_t *result)
{
    const json_t *field = image_field_of(data, json_text_at(result, "to_name"));
    size_t index = (size_t)CLAMP(number_at(result, "item_index"), 0, LARGEST_NUMBER);
    return json_string_value(json_is_array(field) ? json_array_get(field, index) : field);
}

/* The one that is marked as ground truth, or else the last that was not cancelled. *others counts the rest. */
static const json_t *best_submitted(const json_t *attempts, size_t *others)
{
    const json_t *best = NULL;
    for (size_t i = 0; i < json_array_size(attempts); i++) {
        const json_t *attempt = json_array_get(attempts, i);
        if (json_is_true(json_object_get(attempt, "was_cancelled")) ||
            json_is_true(json_object_get(attempt, "skipped")))
            continue;
        *others += best != NULL;
        best = json_is_true(json_object_get(best, "ground_truth")) ? best : attempt;
    }
    return best;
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

/* Whatever size the browser saw, the numbers are shares of it, so the page's first size serves for all. */
static ocrprep_status start_region(const task_reader *task, const json_t *result, ocrprep_error *error)
{
    const json_t *value = json_object_get(result, "value");
    label_item *item = task->item;
    if (!item->page->regions.count)
        label_set_size(item, number_at(result, "original_width"), number_at(result, "original_height"));
    ocrprep_point unit = {item->page->width / 100.0, item->page->height / 100.0};
    if (!item->page->width) {
        if (number_at(value, "rotation") != 0)
            return FAIL(error, OCRPREP_BAD_DATA, "a turned rectangle needs \"original_width\" and \"original_height\"");
        unit = (ocrprep_point){1, 1};
        item->span_width = item->span_height = 100;
    }
    /* The person turned the view clockwise by this, to read the text. The shape is saved without that turn. */
    double view = remainder(number_at(result, "image_rotation"), 360);
    bool is_polygon = json_object_get(value, "points") != NULL;
    ocrprep_region *region;
    TRY(label_add_region(task->file, item, is_polygon || view != 0 ? STARTS_ANYWHERE : STARTS_TOP_LEFT, &region,
                         error));
    region->angle = view != 0 ? -view : NAN;
    if (is_polygon || json_object_get(value, "height"))
        return read_shape(value, unit, &region->outline, error);
    label_set_fault(item, FAULT_SHAPE);
    return OCRPREP_OK;
}

static ocrprep_status read_text(const task_reader *task, const json_t *result, ocrprep_region *region,
                                ocrprep_error *error)
{
    const json_t *lines = json_object_get(json_object_get(result, "value"), "text");
    buffer text = {0};
    buffer_add_text(&text, json_is_string(lines) ? json_string_value(lines) : "");
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (json_is_string(json_array_get(lines, i)))
            buffer_printf(&text, "%s%s", i ? "\n" : "", json_string_value(json_array_get(lines, i)));
    /* A second entry may be the next line or a correction, and a second field a remark or a translation. */
    bool is_one_of_several =
        json_array_size(lines) > 1 || (region->text && text.size && strcmp(region->text, text.data) != 0);
    ocrprep_status status = text.failed ? FAIL_MEMORY(error) : label_set_marked_text(region, text.data, error);
    buffer_free(&text);
    TRY(status);
    if (is_one_of_several)
        TRY(text_replace(&region->doubt, "several texts", error));
    if (!task->is_prediction)
        return OCRPREP_OK;
    TRY(label_set_guessed(region, error));
    return label_apply_origin_tag(region, json_text_at(result, ORIGIN_KEY), error);
}

static bool is_from(const json_t *result, const char *control)
{
    return json_text_at(result, "from_name") && strcmp(json_text_at(result, "from_name"), control) == 0;
}

static bool is_on_image(const task_reader *task, const json_t *result)
{
    const char *url = image_url_of(task->data, result);
    return url && strcmp(url, task->url) == 0;
}

/* Each of a region's results repeats its shape. The first makes the region. */
static ocrprep_status read_geometry(const task_reader *task, const json_t *result, ocrprep_error *error)
{
    const char *id = json_text_at(result, "id");
    if (!is_drawn_on(result) || !is_on_image(task, result) || (id && json_object_get(task->places, id)))
        return OCRPREP_OK;
    if (id && json_object_set_new(task->places, id, json_integer(task->item->page->regions.count)))
        return FAIL_MEMORY(error);
    return start_region(task, result, error);
}

/* Where any result is from TEXT_CONTROL, other fields of text are remarks. */
static ocrprep_status read_fields(const task_reader *task, const json_t *result, size_t place, bool has_text_control,
                                  ocrprep_error *error)
{
    const json_t *value = json_object_get(result, "value"), *choices = json_object_get(value, "choices");
    const char *kind = json_text_at(result, "type");
    ocrprep_region *region = &task->item->page->regions.items[place];
    TRY(json_get_real(result, "score", &region->score, error));
    const json_t *labels = kind && strstr(kind, "labels") ? json_object_get(value, kind) : NULL;
    TRY(label_set_type(region, json_string_value(json_array_get(labels, 0)), error));
    for (size_t i = 0; i < MAX(json_array_size(labels), json_array_size(choices)); i++)
        region->ignore |= name_means_ignore(json_string_value(json_array_get(labels, i))) ||
                          name_means_ignore(json_string_value(json_array_get(choices, i)));
    bool is_text = json_object_get(value, "text") && (!has_text_control || is_from(result, TEXT_CONTROL));
    return is_text ? read_text(task, result, region, error) : OCRPREP_OK;
}

static ocrprep_status read_results(const task_reader *task, ocrprep_error *error)
{
    const json_t *result;
    size_t i;
    bool has_text_control = false;
    ocrprep_page *page = task->item->page;
    json_array_foreach(task->results, i, result) has_text_control |= is_from(result, TEXT_CONTROL);
    json_array_foreach(task->results, i, result)
    {
        size_t place = page->regions.count;
        TRY(label_place(read_geometry(task, result, error), "result", i, error));
        if (!json_text_at(result, "id") && page->regions.count > place)
            TRY(label_place(read_fields(task, result, place, has_text_control, error), "result", i, error));
    }
    json_array_foreach(task->results, i, result)
    {
        const json_t *place =
            json_text_at(result, "id") ? json_object_get(task->places, json_text_at(result, "id")) : NULL;
        if (place)
            TRY(label_place(read_fields(task, result, json_integer_value(place), has_text_control, error), "result", i,
                            error));
        else if (!page->regions.count && json_object_get(json_object_get(result, "value"), "text"))
            return page_warn(page, error,
                             "the task has a text for the whole image and no regions; the text was not read");
    }
    return OCRPREP_OK;
}

static ocrprep_status read_image(task_reader *task, const char *url, ocrprep_error *error)
{
    buffer path = {0};
    add_path_of_url(&path, url, task->file->settings->labels.image_url);
    ocrprep_status status =
        path.failed ? FAIL_MEMORY(error) : label_file_add_page(task->file, path.data, &task->item, error);
    buffer_free(&path);
    TRY(status);
    task->url = url;
    task->item->is_proposal = task->is_prediction;
    TRY(json_get_count(task->data, "ocrprep_page", &task->item->page->number, error));
    task->places = json_object();
    status = task->places ? read_results(task, error) : FAIL_MEMORY(error);
    json_decref(task->places);
    return status;
}

/* A page for each image that has been drawn on, or else for the task's one image. `done` has their URLs as keys. */
static ocrprep_status read_images(task_reader *task, json_t *done, ocrprep_error *error)
{
    const json_t *result;
    size_t i;
    json_array_foreach(task->results, i, result)
    {
        const char *url = image_url_of(task->data, result), *name = json_text_at(result, "to_name");
        if (!is_drawn_on(result) || (url && json_object_get(done, url)))
            continue;
        if (!url)
            return FAIL(
                error, OCRPREP_BAD_DATA,
                "no one field of its \"data\" is known to hold the image \"%.40s\"; give that field the image's name",
                name ? name : "");
        if (json_object_set_new(done, url, json_null()))
            return FAIL_MEMORY(error);
        TRY(read_image(task, url, error));
    }
    const char *url = task->item ? NULL : image_url_of(task->data, NULL), *key;
    if (url || task->item)
        return url ? read_image(task, url, error) : OCRPREP_OK;
    json_object_foreach((json_t *)task->data, key, result)
    {
        if (names_image(result))
            TRY(read_image(task, json_string_value(result), error));
    }
    return task->item ? OCRPREP_OK : FAIL(error, OCRPREP_BAD_DATA, "its \"data\" names no image");
}

static ocrprep_status read_task(label_file *file, const json_t *entry, ocrprep_error *error)
{
    const json_t *work = json_object_get(entry, json_object_get(entry, "completions") ? "completions" : "annotations");
    size_t others = 0, first = file->pages.count;
    const json_t *chosen = best_submitted(work, &others);
    task_reader task = {file, json_object_get(entry, "data"), .is_prediction = !chosen};
    if (!chosen)
        chosen = best_submitted(json_object_get(entry, "predictions"), &others);
    TRY(json_get_array(chosen, "result", &task.results, error));
    json_t *done = json_object();
    ocrprep_status status = done ? read_images(&task, done, error) : FAIL_MEMORY(error);
    json_decref(done);
    TRY(status);
    for (size_t i = first; i < file->pages.count; i++) {
        ocrprep_page *page = file->pages.items[i]->page;
        if (task.is_prediction && work)
            TRY(page_warn(page, error, UNCONFIRMED_WARNING));
        if (others)
            TRY(page_warn(page, error, "the task was labelled %zu times, and only the %s was read", others + 1,
                          json_is_true(json_object_get(chosen, "ground_truth")) ? "ground truth" : "last"));
        if (!json_is_object(chosen))
            TRY(text_replace(&page->error, "the task has no annotation or prediction", error));
    }
    return OCRPREP_OK;
}

static ocrprep_status read_root(label_file *file, const json_t *root, ocrprep_error *error)
{
    if (json_is_object(root))
        return read_task(file, root, error);
    for (size_t i = 0; i < json_array_size(root); i++)
        TRY(label_place(read_task(file, json_array_get(root, i), error), "task", i, error));
    return OCRPREP_OK;
}

ocrprep_status label_studio_read(label_file *file, ocrprep_error *error)
{
    return label_file_read_json(file, read_root, error);
}
