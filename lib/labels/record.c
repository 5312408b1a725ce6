#include "labels/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "labels/syntax/json.h"

#define ANGLE_DECIMALS 1
#define SCALE_DECIMALS 4

static void add_polygon_field(buffer *out, const char *key, const polygon *shape)
{
    if (!shape->count)
        return;
    buffer_printf(out, ", \"%s\": ", key);
    json_add_points(out, shape->items, shape->count);
}

static void add_flags(buffer *out, unsigned flags)
{
    size_t written = 0;
    for (int bit = 0; region_flag_names[bit]; bit++) {
        if (flags & (1U << bit)) {
            buffer_add_text(out, written++ ? ", " : ", \"flags\": [");
            json_add_string(out, region_flag_names[bit]);
        }
    }
    if (written)
        buffer_add_char(out, ']');
}

static void add_copies(buffer *out, const ocrprep_region *region)
{
    for (size_t i = 0; i < region->copies.count; i++) {
        buffer_add_text(out, i ? ", {\"points\": " : ", \"copies\": [{\"points\": ");
        json_add_points(out, region->copies.items[i].points, 4);
        json_add_text_field(out, "crop", region->copies.items[i].crop);
        buffer_add_char(out, '}');
    }
    if (region->copies.count)
        buffer_add_char(out, ']');
}

static void add_words(buffer *out, const ocrprep_region *region)
{
    for (size_t i = 0; i < region->words.count; i++) {
        const region_word *word = &region->words.items[i];
        buffer_add_text(out, i ? ", {\"points\": " : ", \"words\": [{\"points\": ");
        json_add_points(out, word->points, 4);
        json_add_text_field(out, "text", word->text);
        json_add_number_field(out, "text_score", word->text_score, SCORE_DECIMALS);
        buffer_add_char(out, '}');
    }
    if (region->words.count)
        buffer_add_char(out, ']');
}

static void add_region(buffer *out, const ocrprep_region *region)
{
    buffer_add_text(out, "{\"points\": ");
    json_add_points(out, region->points, 4);
    json_add_number_field(out, "score", region->score, SCORE_DECIMALS);
    json_add_number_field(out, "angle", region->angle, ANGLE_DECIMALS);
    json_add_text_field(out, "crop", region->crop);
    json_add_text_field(out, "text", region->text);
    json_add_number_field(out, "text_score", region->text_score, SCORE_DECIMALS);
    json_add_text_field(out, "text_origin", region->text_origin);
    json_add_text_field(out, "doubt", region->doubt);
    json_add_text_field(out, "type", region->type);
    if (region->block > 0)
        buffer_printf(out, ", \"block\": %d", region->block);
    if (region->row > 0)
        buffer_printf(out, ", \"row\": %d", region->row);
    if (region->language >= 0)
        buffer_printf(out, ", \"language\": %d", region->language);
    if (region->ignore)
        buffer_add_text(out, ", \"ignore\": true");
    add_flags(out, region->flags);
    json_add_text_field(out, "skipped", region->skipped);
    json_add_text_field(out, "dropped_by", region->dropped_by);
    add_polygon_field(out, "polygon", &region->outline);
    add_polygon_field(out, "baseline", &region->baseline);
    add_polygon_field(out, "mask", &region->mask);
    add_copies(out, region);
    add_words(out, region);
    buffer_add_char(out, '}');
}

/* JSON cannot hold a name that is not UTF-8, so its bytes follow under a second key. */
static void add_exact_name(buffer *out, const char *key, const char *name)
{
    if (!name || !utf8_fault(name))
        return;
    buffer_printf(out, ", \"%s\": \"", key);
    for (const char *byte = name; *byte; byte++)
        buffer_printf(out, "%02x", (unsigned char)*byte);
    buffer_add_char(out, '"');
}

void record_write(buffer *out, const ocrprep_page *page)
{
    buffer_add_text(out, "{\"source\": ");
    json_add_string(out, page->source ? page->source : "");
    add_exact_name(out, "source_hex", page->source);
    json_add_text_field(out, "document", page->document);
    add_exact_name(out, "document_hex", page->document);
    buffer_printf(out, ", \"page\": %d", page->number);
    if (page->width > 0 && page->height > 0)
        buffer_printf(out, ", \"width\": %d, \"height\": %d", page->width, page->height);
    json_add_number_field(out, "scale", page->scale, SCALE_DECIMALS);
    json_add_text_field(out, "direction", page->right_to_left ? "rtl" : NULL);
    if (page->low_scores > 0)
        buffer_printf(out, ", \"low_scores\": %d", page->low_scores);
    json_add_text_field(out, "split", page->split);
    json_add_text_field(out, "error", page->error);
    for (size_t i = 0; i < page->warnings.count; i++) {
        buffer_add_text(out, i ? ", " : ", \"warnings\": [");
        json_add_string(out, page->warnings.items[i]);
    }
    if (page->warnings.count)
        buffer_add_char(out, ']');
    if (!page->error || page->regions.count) {
        buffer_add_text(out, ", \"regions\": [");
        for (size_t i = 0; i < page->regions.count; i++) {
            buffer_add_text(out, i ? ", " : "");
            add_region(out, &page->regions.items[i]);
        }
        buffer_add_char(out, ']');
    }
    buffer_add_char(out, '}');
}

static ocrprep_status read_polygon(const json_t *object, const char *key, polygon *shape, ocrprep_error *error)
{
    const json_t *points = NULL;
    TRY(json_get_array(object, key, &points, error));
    return points ? json_to_points(points, shape, error) : OCRPREP_OK;
}

/* Four points go to `quad`; any other number stays in `shape`, which starts empty. */
static ocrprep_status read_quad(const json_t *object, ocrprep_point quad[4], polygon *shape, ocrprep_error *error)
{
    TRY(json_to_points(json_object_get(object, "points"), shape, error));
    if (shape->count == 4) {
        memcpy(quad, shape->items, 4 * sizeof *quad);
        shape->count = 0;
    }
    return OCRPREP_OK;
}

/* `what` has the corners, such as "a word". */
static ocrprep_status read_corners(const json_t *object, const char *what, ocrprep_point quad[4], ocrprep_error *error)
{
    polygon other = {0};
    ocrprep_status status = read_quad(object, quad, &other, error);
    if (status == OCRPREP_OK && other.count)
        status = FAIL(error, OCRPREP_BAD_DATA, "%s has %zu points, not 4", what, other.count);
    polygon_free(&other);
    return status;
}

static ocrprep_status read_copy(const json_t *object, region_copy *copy, ocrprep_error *error)
{
    TRY(read_corners(object, "a copy", copy->points, error));
    return json_get_text(object, "crop", &copy->crop, error);
}

static ocrprep_status read_words(const json_t *object, ocrprep_region *region, ocrprep_error *error)
{
    const json_t *words = NULL;
    TRY(json_get_array(object, "words", &words, error));
    for (size_t i = 0; i < json_array_size(words); i++) {
        const json_t *given = json_array_get(words, i);
        region_word *word = LIST_ADD(&region->words);
        if (!word)
            return FAIL_MEMORY(error);
        word->text_score = NAN;
        TRY(read_corners(given, "a word", word->points, error));
        TRY(json_get_real(given, "text_score", &word->text_score, error));
        TRY(json_get_text(given, "text", &word->text, error));
        if (!word->text)
            return FAIL(error, OCRPREP_BAD_DATA, "a word has no \"text\"");
    }
    return OCRPREP_OK;
}

static unsigned read_flags(const json_t *names)
{
    unsigned flags = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        for (int bit = 0; name && region_flag_names[bit]; bit++)
            if (strcmp(name, region_flag_names[bit]) == 0)
                flags |= 1U << bit;
    }
    return flags;
}

static ocrprep_status read_region(const json_t *object, ocrprep_region *region, ocrprep_error *error)
{
    TRY(read_quad(object, region->points, &region->outline, error));
    if (!region->outline.count)
        TRY(read_polygon(object, "polygon", &region->outline, error));
    TRY(read_polygon(object, "baseline", &region->baseline, error));
    TRY(read_polygon(object, "mask", &region->mask, error));
    TRY(json_get_real(object, "score", &region->score, error));
    TRY(json_get_real(object, "angle", &region->angle, error));
    TRY(json_get_real(object, "text_score", &region->text_score, error));
    TRY(json_get_count(object, "language", &region->language, error));
    TRY(json_get_count(object, "block", &region->block, error));
    TRY(json_get_count(object, "row", &region->row, error));
    TRY(json_get_switch(object, "ignore", &region->ignore, error));
    TRY(json_get_text(object, "crop", &region->crop, error));
    TRY(json_get_text(object, "text", &region->text, error));
    TRY(json_get_text(object, "text_origin", &region->text_origin, error));
    TRY(json_get_text(object, "doubt", &region->doubt, error));
    TRY(json_get_text(object, "type", &region->type, error));
    TRY(json_get_text(object, "skipped", &region->skipped, error));
    TRY(json_get_text(object, "dropped_by", &region->dropped_by, error));
    TRY(read_words(object, region, error));

    const json_t *flags = NULL, *copies = NULL;
    TRY(json_get_array(object, "flags", &flags, error));
    region->flags = read_flags(flags);
    TRY(json_get_array(object, "copies", &copies, error));
    for (size_t i = 0; i < json_array_size(copies); i++) {
        region_copy *copy = LIST_ADD(&region->copies);
        if (!copy)
            return FAIL_MEMORY(error);
        TRY(read_copy(json_array_get(copies, i), copy, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status read_name(const json_t *object, const char *key, const char *exact_key, char **name,
                                ocrprep_error *error)
{
    const char *hex = json_text_at(object, exact_key);
    if (!hex)
        return json_get_text(object, key, name, error);
    size_t digits = strlen(hex);
    if (digits % 2 || strspn(hex, "0123456789abcdefABCDEF") != digits)
        return FAIL(error, OCRPREP_BAD_DATA, "\"%s\" is not pairs of hexadecimal digits", exact_key);
    *name = alloc_zeroed(digits / 2 + 1, 1);
    if (!*name)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < digits; i += 2)
        (*name)[i / 2] = strtol((const char[]){hex[i], hex[i + 1], 0}, NULL, 16);
    return OCRPREP_OK;
}

static ocrprep_status read_page(const json_t *object, ocrprep_page *page, ocrprep_error *error)
{
    TRY(read_name(object, json_object_get(object, "source") ? "source" : "image", "source_hex", &page->source, error));
    if (!page->source)
        return FAIL(error, OCRPREP_BAD_DATA, "the record has no \"source\" or \"image\"");
    TRY(read_name(object, "document", "document_hex", &page->document, error));
    TRY(json_get_count(object, "page", &page->number, error));
    TRY(json_get_count(object, "width", &page->width, error));
    TRY(json_get_count(object, "height", &page->height, error));
    TRY(json_get_real(object, "scale", &page->scale, error));
    const char *direction = json_text_at(object, "direction");
    page->right_to_left = direction && strcmp(direction, "rtl") == 0;
    TRY(json_get_count(object, "low_scores", &page->low_scores, error));
    TRY(json_get_text(object, "split", &page->split, error));
    TRY(json_get_text(object, "error", &page->error, error));

    const json_t *warnings = NULL, *regions = NULL;
    TRY(json_get_array(object, "warnings", &warnings, error));
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_is_string(json_array_get(warnings, i)))
            TRY(text_list_add(&page->warnings, json_string_value(json_array_get(warnings, i)), error));

    TRY(json_get_array(object, "regions", &regions, error));
    if (!regions && !page->error)
        return FAIL(error, OCRPREP_BAD_DATA, "the record has no \"regions\"");
    for (size_t i = 0; i < json_array_size(regions); i++) {
        ocrprep_region *region = page_add_region(page);
        ocrprep_status status = region ? read_region(json_array_get(regions, i), region, error) : FAIL_MEMORY(error);
        if (status != OCRPREP_OK) {
            error_prefix(error, "region %zu", i + 1);
            return status;
        }
    }
    return OCRPREP_OK;
}

ocrprep_status record_from_json(const json_t *object, ocrprep_page **page, ocrprep_error *error)
{
    TRY(ocrprep_page_new(NULL, 1, page, error));
    ocrprep_status status = read_page(object, *page, error);
    if (status != OCRPREP_OK) {
        ocrprep_page_free(*page);
        *page = NULL;
    }
    return status;
}

ocrprep_status record_read(const char *text, size_t size, ocrprep_page **page, ocrprep_error *error)
{
    json_t *object;
    *page = NULL;
    TRY(json_parse(text, size, &object, NULL, error));
    ocrprep_status status = record_from_json(object, page, error);
    json_decref(object);
    return status;
}
