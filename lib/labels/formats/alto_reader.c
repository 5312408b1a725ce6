#include "labels/formats/alto_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "labels/fields/origin.h"
#include "labels/syntax/json.h"
#include "labels/syntax/xml_order.h"

typedef struct alto_reader {
    label_file *file;
    const xml_node *document, *description;
    json_t *tags;  /* an ID, to its label */
    json_t *next;  /* a block's ID, to that of the block after it */
    json_t *ranks; /* an ID, to its place in the reading order */
    bool is_guessed, counts_from_zero;
    label_item *item;
} alto_reader;

bool alto_recognise(const char *text)
{
    return mentions_element(text, "alto");
}

static ocrprep_status read_outline(const xml_node *node, polygon *outline, ocrprep_error *error)
{
    double left, top, width, height;
    TRY(xml_number(node, "HPOS", &left, error));
    TRY(xml_number(node, "VPOS", &top, error));
    TRY(xml_number(node, "WIDTH", &width, error));
    TRY(xml_number(node, "HEIGHT", &height, error));
    const char *points = xml_attribute(xml_child(xml_child(node, "Shape"), "Polygon"), "POINTS");
    if (points && *skip_space(points))
        return scan_points(points, outline, error);
    return isnan(left + top + width + height) ? OCRPREP_OK
                                              : label_set_box(outline, left, top, left + width, top + height, error);
}

/* A type may be given on any element around the text. */
static ocrprep_status read_type(const alto_reader *reader, const xml_node *node, ocrprep_region *region,
                                ocrprep_error *error)
{
    for (; node; node = node->parent) {
        for (const char *id = xml_attribute(node, "TAGREFS"); id && *(id = skip_space(id)); id += strcspn(id, SPACES)) {
            const char *label = json_string_value(json_object_getn(reader->tags, id, strcspn(id, SPACES)));
            region->ignore |= name_means_ignore(label);
            if (label && !region->type && strcmp(label, "default") != 0)
                TRY(label_set_type(region, label, error));
        }
    }
    return OCRPREP_OK;
}

/* Newspaper archives give a word's other readings as further Strings in the same place. */
static bool is_other_reading(const xml_node *string, const xml_node *before)
{
    static const char *const sides[] = {"HPOS", "VPOS", "WIDTH", "HEIGHT"};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (xml_number_or(string, sides[i], NAN) != xml_number_or(before, sides[i], NAN))
            return false;
    return xml_number_or(string, "WIDTH", 0) > 0;
}

/* The page shows a hyphen, which programs record as a soft hyphen, as "not" signs, as a character's number or not at
 * all. */
static ocrprep_status add_hyphen(line_words *words, const xml_node *node, ocrprep_error *error)
{
    const char *sign = xml_attribute(node, "CONTENT");
    if (!sign || !sign[strspn(sign, "0123456789 ")] || strcmp(sign, "\u00AD") == 0 || strcmp(sign, "\u00AC") == 0)
        sign = "-";
    if (!words->count)
        return OCRPREP_OK;
    buffer *text = &words->items[words->count - 1].text;
    if (text->size < strlen(sign) || strcmp(text->data + text->size - strlen(sign), sign) != 0)
        buffer_add_text(text, sign);
    return buffer_status(text, error);
}

static ocrprep_status read_words(const alto_reader *reader, const xml_node *line, ocrprep_error *error)
{
    /* Some programs write no SP at all, and OCR programs write one between any two words, in any script. */
    word_joint usual = xml_child(line, "SP") ? JOINT_NONE : JOINT_UNSTATED, joint = usual;
    const xml_node *before = NULL;
    for (const xml_node *node = line->first_child; node; node = node->next) {
        if (xml_is(node, "SP"))
            joint = xml_attribute(before, "WC") ? JOINT_UNSTATED : JOINT_SPACE;
        if (xml_is(node, "HYP"))
            TRY(add_hyphen(&reader->file->words, node, error));
        /* Converters that know no word's place give each the box of its line. */
        if (!xml_is(node, "String") ||
            (is_other_reading(node, before) && (joint == usual || !is_other_reading(node, line))))
            continue;
        line_word *word;
        TRY(words_add(&reader->file->words, joint, xml_attribute(node, "CONTENT"), xml_number_or(node, "WC", NAN),
                      &word, error));
        word->line = reader->file->line = node->line;
        word->angle = -xml_number_or(node, "ROTATION", NAN);
        TRY(read_outline(node, &word->outline, error));
        before = node;
        joint = usual;
    }
    return OCRPREP_OK;
}

/* CS, the correction status, may be on a block, a line or each word. */
static ocrprep_status read_origin(const alto_reader *reader, const xml_node *line, ocrprep_region *region,
                                  ocrprep_error *error)
{
    bool is_guessed = reader->is_guessed, is_confirmed = true;
    for (const xml_node *word = line; (word = xml_find(word, line, "String"));) {
        const xml_node *status = xml_nearest(word, "CS");
        is_confirmed &= xml_switch(status, "CS");
        is_guessed |= status || xml_attribute(word, "CC");
    }
    if (is_confirmed)
        return label_set_confirmed(region, error);
    if (is_guessed)
        TRY(label_set_guessed(region, error));
    return label_apply_origin_tag(region, xml_attribute(line, "ID"), error);
}

/* A lone String with a box says less about the shape than its line's polygon does. */
static bool has_word_shapes(const xml_node *line)
{
    const xml_node *first = xml_child(line, "String");
    return xml_child(first, "Shape") || !xml_child(line, "Shape") || xml_find(first, line, "String");
}

static ocrprep_status read_line(const alto_reader *reader, const xml_node *line, ocrprep_error *error)
{
    label_file *file = reader->file;
    ocrprep_region *region;
    double level, anticlockwise;
    file->line = line->line;
    TRY(label_add_region(file, reader->item, STARTS_ANYWHERE, &region, error));
    TRY(read_outline(line, &region->outline, error));
    /* Before version 4.2 a baseline is one height, which tells nothing about the line's direction. */
    if (xml_number(line, "BASELINE", &level, NULL) != OCRPREP_OK)
        TRY(scan_points(xml_attribute(line, "BASELINE"), &region->baseline, error));
    TRY(xml_number(xml_nearest(line, "ROTATION"), "ROTATION", &anticlockwise, error));
    region->angle = -anticlockwise;
    const char *direction = xml_attribute(xml_nearest(line, "BASEDIRECTION"), "BASEDIRECTION");
    if (direction && strcmp(direction, "ttb") == 0)
        region->flags |= REGION_VERTICAL;
    if (xml_is(line->parent, "TextBlock"))
        label_set_block(file, region, (uintptr_t)line->parent);
    TRY(read_type(reader, line, region, error));
    TRY(read_words(reader, line, error));
    TRY(words_give_text(&file->words, region, error));
    TRY(read_origin(reader, line, region, error));
    return words_end_line(&file->words, reader->item, label_wants_words(file) && has_word_shapes(line), error);
}

/* Until version 3 the unit may be left out, and is then a tenth of a millimetre. */
static ocrprep_status read_size(const alto_reader *reader, const xml_node *page, ocrprep_error *error)
{
    const char *unit = xml_text(xml_child(reader->description, "MeasurementUnit"));
    const char *space = xml_attribute(reader->document, "xmlns");
    double width = xml_number_or(page, "WIDTH", 0), height = xml_number_or(page, "HEIGHT", 0);
    bool has_size = width > 0 && height > 0, is_recent = space && (strstr(space, "ns-v3") || strstr(space, "ns-v4"));
    if (unit ? strcasestr(unit, "pixel") != NULL : is_recent) {
        label_set_size(reader->item, width, height);
    } else if (has_size) {
        reader->item->span_width = width;
        reader->item->span_height = height;
        reader->item->span_is_length = true;
    } else if (unit) {
        return FAIL(error, OCRPREP_BAD_DATA, "the unit is %.20s, and the Page has no WIDTH and HEIGHT to scale by",
                    unit);
    } else {
        return page_warn(reader->item->page, error, "%s has no unit and no page size, and was read as pixels",
                         reader->file->path);
    }
    return OCRPREP_OK;
}

static ocrprep_status read_page(alto_reader *reader, const xml_node *page, ocrprep_error *error)
{
    const char *image = xml_text(xml_child(xml_child(reader->description, "sourceImageInformation"), "fileName"));
    double number = xml_number_or(page, "PHYSICAL_IMG_NR", NAN);
    reader->file->line = page->line;
    reader->counts_from_zero |= number == 0;
    TRY(label_file_add_page(reader->file, image ? trim((char *)image) : NULL, &reader->item, error));
    label_file_number_page(reader->file, number + reader->counts_from_zero);
    TRY(read_size(reader, page, error));

    node_list lines = {0};
    ocrprep_status status = OCRPREP_OK;
    for (const xml_node *line = page; status == OCRPREP_OK && (line = xml_find(line, page, "TextLine"));)
        status = node_list_add(&lines, line, rank_by_id(line, "ID", reader->ranks), error);
    node_list_sort(&lines);
    for (size_t i = 0; i < lines.count && status == OCRPREP_OK; i++)
        status = read_line(reader, lines.items[i].node, error);
    free(lines.items);
    label_drop_lone_blocks(reader->item);
    return status;
}

/* Fills `values` with an attribute of each element that has it, by the element's ID. */
static ocrprep_status index_by_id(const xml_node *top, const char *attribute, json_t *values, ocrprep_error *error)
{
    for (const xml_node *node = top; (node = xml_following(node, top));) {
        const char *id = xml_attribute(node, "ID"), *value = xml_attribute(node, attribute);
        if (id && value && json_object_set_new(values, id, json_string(value)))
            return FAIL_MEMORY(error);
    }
    return OCRPREP_OK;
}

/* Without a ReadingOrder, each block may name the next. A chain of those stands where its first block does. */
static ocrprep_status rank_chains(const alto_reader *reader, const xml_node *layout, ocrprep_error *error)
{
    const char *id;
    json_t *next, *followers = json_object();
    ocrprep_status status = followers ? index_by_id(layout, "IDNEXT", reader->next, error) : FAIL_MEMORY(error);
    json_object_foreach(reader->next, id, next)
    {
        if (status == OCRPREP_OK)
            status = ranks_add(followers, json_string_value(next), json_string_length(next), error);
    }
    for (const xml_node *block = layout; json_object_size(followers) && (block = xml_following(block, layout));) {
        id = xml_attribute(block, "ID");
        bool is_block = xml_is(block, "TextBlock") || xml_attribute(block, "IDNEXT");
        if (!id || !is_block || json_object_get(followers, id) || isfinite(rank_by_id(block, "ID", reader->ranks)))
            continue;
        for (; id && status == OCRPREP_OK && !json_object_get(reader->ranks, id); id = json_text_at(reader->next, id))
            status = ranks_add(reader->ranks, id, strlen(id), error);
    }
    json_decref(followers);
    return status;
}

static ocrprep_status read_order(const alto_reader *reader, const xml_node *layout, ocrprep_error *error)
{
    const xml_node *order = xml_child(reader->document, "ReadingOrder");
    for (const xml_node *node = order; (node = xml_following(node, order));)
        for (const char *id = xml_attribute(node, "REF"); id && *(id = skip_space(id)); id += strcspn(id, SPACES))
            TRY(ranks_add(reader->ranks, id, strcspn(id, SPACES), error));
    return order ? OCRPREP_OK : rank_chains(reader, layout, error);
}

/* Editors of ground truth name themselves as the OCR step too. */
static void read_software(alto_reader *reader)
{
    const xml_node *step = xml_find(reader->description, reader->description, "ocrProcessingStep");
    const char *name = xml_text(xml_find(step, step, "softwareName"));
    reader->is_guessed =
        name && !strcasestr(name, "Transkribus") && !strcasestr(name, "eScriptorium") && !strcasestr(name, "Aletheia");
    reader->counts_from_zero = name && strcasestr(name, "tesseract");
}

static ocrprep_status read_document(alto_reader *reader, ocrprep_error *error)
{
    const xml_node *layout = xml_child(reader->document, "Layout");
    if (!xml_child(layout, "Page"))
        return FAIL(error, OCRPREP_BAD_DATA, "there is no Page inside an alto element's Layout");
    read_software(reader);
    TRY(index_by_id(xml_child(reader->document, "Tags"), "LABEL", reader->tags, error));
    TRY(read_order(reader, layout, error));
    for (const xml_node *page = layout; (page = xml_find(page, layout, "Page"));)
        TRY(read_page(reader, page, error));
    return OCRPREP_OK;
}

static ocrprep_status read_root(label_file *file, xml_node *root, ocrprep_error *error)
{
    const xml_node *document = xml_child(root, "alto");
    alto_reader reader = {file,          document,      xml_child(document, "Description"),
                          json_object(), json_object(), json_object()};
    ocrprep_status status =
        reader.tags && reader.next && reader.ranks ? read_document(&reader, error) : FAIL_MEMORY(error);
    json_decref(reader.tags);
    json_decref(reader.next);
    json_decref(reader.ranks);
    return status;
}

ocrprep_status alto_read(label_file *file, ocrprep_error *error)
{
    return label_file_read_xml(file, read_root, error);
}
