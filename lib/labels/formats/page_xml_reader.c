#include "labels/formats/page_xml_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "labels/fields/origin.h"
#include "labels/syntax/xml_order.h"

typedef struct page_reader {
    label_file *file;
    label_item *item;
    json_t *ranks;
    bool is_guessed, is_confirmed; /* as Transkribus says of the whole page */
    const char *block_text; /* the rest of the block's own text, where that is the only one that its lines have */
} page_reader;

bool page_xml_recognise(const char *text)
{
    return mentions_element(text, "PcGts");
}

static ocrprep_status read_points(const xml_node *node, polygon *shape, ocrprep_error *error)
{
    if (xml_attribute(node, "points"))
        return scan_points(xml_attribute(node, "points"), shape, error);
    for (const xml_node *point = node; (point = xml_find(point, node, "Point"));) {
        double x, y;
        TRY(xml_number(point, "x", &x, error));
        TRY(xml_number(point, "y", &y, error));
        if (isnan(x + y))
            return FAIL(error, OCRPREP_BAD_DATA, "a Point has no x or no y");
        TRY(polygon_add(shape, (ocrprep_point){x, y}, error));
    }
    return OCRPREP_OK;
}

/* The attribute `custom` holds groups such as "readingOrder {index:0;} structure {type:heading;}". This is what follows
 * the group's brace, or NULL. */
static const char *custom_group(const xml_node *node, const char *name)
{
    for (const char *at = xml_attribute(node, "custom"); at && *(at += strspn(at, "} ")); at += strcspn(at, "}"))
        if (strncmp(at, name, strlen(name)) == 0 && *skip_space(at + strlen(name)) == '{')
            return strchr(at, '{') + 1;
    return NULL;
}

/* The value's start, or NULL. It ends at a semicolon or a brace. */
static const char *custom_value(const xml_node *node, const char *group, const char *key)
{
    for (const char *at = custom_group(node, group); at && *(at += strspn(at, "; ")) && *at != '}';
         at += strcspn(at, ";}"))
        if (strncmp(at, key, strlen(key)) == 0 && at[strlen(key)] == ':')
            return skip_space(at + strlen(key) + 1);
    return NULL;
}

static double custom_number(const xml_node *node, const char *group, const char *key, double absent)
{
    const char *value = custom_value(node, group, key);
    return value && *value >= '0' && *value <= '9' ? strtol(value, NULL, 10) : absent;
}

/* Its place among its siblings: the schema's, or else Transkribus's. */
static double index_of(const xml_node *node)
{
    return xml_number_or(node, "index", custom_number(node, "readingOrder", "index", INFINITY));
}

/* The transcription with the lowest index, or NULL. */
static const xml_node *main_transcription(const xml_node *node)
{
    const xml_node *main = NULL;
    for (const xml_node *child = node->first_child; child; child = child->next)
        if (xml_is(child, "TextEquiv") && (!main || index_of(child) < index_of(main)))
            main = child;
    return main;
}

/* Without the line ends and indentation that a pretty-printer put around it. */
static const char *text_of(const xml_node *node)
{
    const xml_node *main = main_transcription(node);
    const char *text = xml_text(xml_child(main, "Unicode"));
    text = text ? text : xml_text(xml_child(main, "PlainText"));
    const char *last_line = text ? strrchr(text, '\n') : NULL;
    if (last_line && *text == '\n' && !*skip_space(last_line))
        text = trim((char *)text);
    return text && *text ? text : NULL;
}

static double confidence_of(const xml_node *node)
{
    return xml_number_or(main_transcription(node), "conf", NAN);
}

/* The nearest that is given counts. */
static ocrprep_status read_type(const xml_node *node, ocrprep_region *region, ocrprep_error *error)
{
    for (; node && !xml_is(node, "Page"); node = node->parent) {
        const char *start = custom_value(node, "structure", "type");
        if (start && strncmp(start, "default;", strlen("default;")) != 0) {
            char *type = strndup(start, strcspn(start, ";}"));
            ocrprep_status status = type ? label_set_type(region, type, error) : FAIL_MEMORY(error);
            free(type);
            return status;
        }
        if (xml_attribute(node, "type"))
            return label_set_type(region, xml_attribute(node, "type"), error);
    }
    return OCRPREP_OK;
}

/* The way that the text runs, in degrees clockwise, or NAN if it is only skewed. An orientation is the clockwise turn
 * that corrects the text. A region's overrides that of whatever holds it; a line's or a word's adds to its parent's. */
static float angle_of(const xml_node *node)
{
    double turn = 0;
    for (; xml_is(node, "Word") || xml_is(node, "TextLine"); node = node->parent)
        turn += xml_number_or(node, "orientation", 0);
    turn += xml_number_or(node, "readingOrientation", 0);
    turn += xml_number_or(xml_nearest(node, "orientation"), "orientation", 0);
    return fabs(remainder(turn, 360)) < 45 ? NAN : remainder(-turn, 360);
}

/* Transkribus tags text that its transcriber could not read, or that is not on the page. */
static const char *doubt_of(const xml_node *node)
{
    if (custom_group(node, "unclear") || custom_group(node, "gap") || custom_group(node, "supplied"))
        return DOUBT_UNCLEAR;
    return xml_switch(xml_nearest(node, "mirrored"), "mirrored") ? "mirrored" : NULL;
}

static ocrprep_status read_word(void *context, const xml_node *node, ocrprep_error *error)
{
    const page_reader *reader = context;
    line_word *word;
    TRY(words_add(&reader->file->words, JOINT_UNSTATED, text_of(node), confidence_of(node), &word, error));
    word->line = reader->file->line = node->line;
    word->angle = xml_attribute(node, "orientation") ? angle_of(node) : NAN;
    ocrprep_page *page = reader->item->page;
    if (doubt_of(node))
        TRY(text_replace(&page->regions.items[page->regions.count - 1].doubt, doubt_of(node), error));
    return read_points(xml_child(node, "Coords"), &word->outline, error);
}

static ocrprep_status take_block_line(page_reader *reader, const xml_node *block, ocrprep_region *region,
                                      ocrprep_error *error)
{
    size_t length = strcspn(reader->block_text, "\n");
    char *text = strndup(reader->block_text, length);
    reader->block_text += length + (reader->block_text[length] == '\n');
    ocrprep_status status =
        text ? label_set_read_text(region, trim(text), confidence_of(block), error) : FAIL_MEMORY(error);
    free(text);
    return status;
}

static ocrprep_status read_text(page_reader *reader, const xml_node *line, ocrprep_region *region, ocrprep_error *error)
{
    const line_words *words = &reader->file->words;
    const char *text = text_of(line);
    double confidence = confidence_of(line);
    if (text && isnan(confidence) && words_match(words, text))
        confidence = words_confidence(words);
    if (reader->block_text)
        TRY(take_block_line(reader, line->parent, region, error));
    else
        TRY(text ? label_set_read_text(region, text, confidence, error) : words_give_text(words, region, error));
    if (reader->is_guessed)
        TRY(label_set_guessed(region, error));
    else
        TRY(label_apply_origin_tag(region, xml_attribute(line, "id"), error));
    if (reader->is_confirmed)
        TRY(label_set_confirmed(region, error));
    return doubt_of(line) ? text_replace(&region->doubt, doubt_of(line), error) : OCRPREP_OK;
}

static ocrprep_status add_element(const page_reader *reader, const xml_node *node, ocrprep_region **region,
                                  ocrprep_error *error)
{
    reader->file->line = node->line;
    TRY(label_add_region(reader->file, reader->item, STARTS_ANYWHERE, region, error));
    TRY(read_points(xml_child(node, "Coords"), &(*region)->outline, error));
    (*region)->score = xml_number_or(xml_child(node, "Coords"), "conf", NAN);
    return read_type(node, *region, error);
}

static ocrprep_status read_line(void *context, const xml_node *line, ocrprep_error *error)
{
    page_reader *reader = context;
    label_file *file = reader->file;
    ocrprep_region *region;
    TRY(add_element(reader, line, &region, error));
    TRY(read_points(xml_child(line, "Baseline"), &region->baseline, error));
    label_set_block(file, region, (uintptr_t)line->parent);
    region->angle = region->baseline.count ? NAN : angle_of(line);
    const char *direction = xml_attribute(xml_nearest(line, "readingDirection"), "readingDirection");
    if (direction && strcmp(direction, "top-to-bottom") == 0)
        region->flags |= REGION_VERTICAL;
    TRY(visit_by_rank(line, "Word", index_of, read_word, reader, error));
    TRY(read_text(reader, line, region, error));
    return words_end_line(&file->words, reader->item, label_wants_words(file), error);
}

/* Some ground truth has its text only in the block, with a line of it for each TextLine. */
static ocrprep_status read_block(page_reader *reader, const xml_node *block, ocrprep_error *error)
{
    const char *text = text_of(block);
    size_t lines = 0, text_lines = 1;
    for (const xml_node *node = block; text && (node = xml_following(node, block));) {
        lines += xml_is(node, "TextLine");
        text = text_of(node) ? NULL : text;
    }
    for (const char *at = text; at && (at = strchr(at, '\n')) && *skip_space(at); at++)
        text_lines++;
    if (text && text_lines != lines)
        TRY(page_warn(reader->item->page, error,
                      "%s:%zu: a block's text has %zu lines, but the block has %zu; it was not read",
                      reader->file->path, block->line, text_lines, lines));
    reader->block_text = text_lines == lines ? text : NULL;
    return visit_by_rank(block, "TextLine", index_of, read_line, reader, error);
}

/* Numbers the region that a member of the reading order names, and those of the members inside it. */
static ocrprep_status rank_member(void *ranks, const xml_node *member, ocrprep_error *error)
{
    const char *id = xml_attribute(member, "regionRef");
    if (id)
        TRY(ranks_add(ranks, id, strlen(id), error));
    return visit_by_rank(member, NULL, index_of, rank_member, ranks, error);
}

typedef struct block_search {
    const json_t *ranks;
    node_list blocks;
} block_search;

static bool is_empty_block(const xml_node *node)
{
    return xml_is(node, "TextRegion") && !xml_find(node, node, "TextLine") && !xml_child(node, "TextRegion");
}

static ocrprep_status find_blocks(void *context, const xml_node *node, ocrprep_error *error)
{
    block_search *search = context;
    if (xml_child(node, "TextLine") || is_empty_block(node))
        TRY(node_list_add(&search->blocks, node, rank_by_id(node, "id", search->ranks), error));
    return xml_is(node, "TextLine") ? OCRPREP_OK : visit_by_rank(node, NULL, index_of, find_blocks, search, error);
}

static ocrprep_status read_blocks(page_reader *reader, const node_list *blocks, ocrprep_error *error)
{
    size_t without_lines = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        const xml_node *block = blocks->items[i].node;
        ocrprep_region *region;
        if (!is_empty_block(block)) {
            TRY(read_block(reader, block, error));
            continue;
        }
        TRY(add_element(reader, block, &region, error));
        TRY(text_replace(&region->skipped, SKIPPED_NO_LINES, error));
        without_lines++;
    }
    label_drop_lone_blocks(reader->item);
    return without_lines ? page_warn(reader->item->page, error,
                                     "text regions that have no lines, and were not read: %zu", without_lines)
                         : OCRPREP_OK;
}

static ocrprep_status read_page(page_reader *reader, const xml_node *page, ocrprep_error *error)
{
    TRY(label_file_add_page(reader->file, xml_attribute(page, "imageFilename"), &reader->item, error));
    label_set_size(reader->item, xml_number_or(page, "imageWidth", 0), xml_number_or(page, "imageHeight", 0));
    reader->item->page->number = (int)CLAMP(custom_number(page, "ocrprep", "page", 1), 1, LARGEST_NUMBER);
    reader->item->numbering = NUMBER_UNSTATED;
    json_object_clear(reader->ranks);
    TRY(rank_member(reader->ranks, xml_child(page, "ReadingOrder"), error));
    block_search search = {reader->ranks};
    ocrprep_status status = find_blocks(&search, page, error);
    node_list_sort(&search.blocks);
    if (status == OCRPREP_OK)
        status = read_blocks(reader, &search.blocks, error);
    free(search.blocks.items);
    return status;
}

/* Transkribus names its recogniser as the creator, and keeps that name while people correct the page. */
static void read_status(page_reader *reader, const xml_node *metadata)
{
    const char *creator = xml_text(xml_child(metadata, "Creator"));
    const char *status = xml_attribute(xml_child(metadata, "TranskribusMetadata"), "status");
    reader->is_guessed = creator && (strstr(creator, "name=PyLaia") || strstr(creator, "name=TrHtr"));
    reader->is_confirmed =
        status && (strcmp(status, "DONE") == 0 || strcmp(status, "FINAL") == 0 || strcmp(status, "GT") == 0);
}

static ocrprep_status read_root(label_file *file, xml_node *root, ocrprep_error *error)
{
    const xml_node *document = xml_child(root, "PcGts");
    if (!xml_child(document, "Page"))
        return FAIL(error, OCRPREP_BAD_DATA, "there is no Page inside a PcGts element");
    page_reader reader = {file, .ranks = json_object()};
    read_status(&reader, xml_child(document, "Metadata"));
    ocrprep_status status = reader.ranks ? OCRPREP_OK : FAIL_MEMORY(error);
    for (const xml_node *page = document->first_child; page && status == OCRPREP_OK; page = page->next)
        if (xml_is(page, "Page"))
            status = read_page(&reader, page, error);
    json_decref(reader.ranks);
    return status;
}

ocrprep_status page_xml_read(label_file *file, ocrprep_error *error)
{
    return label_file_read_xml(file, read_root, error);
}
