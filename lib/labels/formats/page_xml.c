/* PAGE XML, of any year. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "labels/syntax/xml.h"
#include "labels/words.h"

#define NAMESPACE "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
#define SCHEMA XML_SCHEMA(NAMESPACE, NAMESPACE "/pagecontent.xsd")
/* A fixed date, so that the same pages always give the same bytes. */
#define CREATED "1970-01-01T00:00:00Z"

typedef struct ranked_region {
    const xml_node *node;
    double rank;
    size_t position;
} ranked_region;

typedef struct region_list {
    ranked_region *items;
    size_t count, capacity;
} region_list;

static bool recognise(const char *text)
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

/* The transcription with the lowest index. */
static void add_text(const xml_node *node, line_words *words)
{
    const xml_node *main = NULL;
    for (const xml_node *child = node->first_child; child; child = child->next)
        if (xml_is(child, "TextEquiv") &&
            (!main || xml_number_or(child, "index", INFINITY) < xml_number_or(main, "index", INFINITY)))
            main = child;
    words_add(words, " ", xml_text(xml_child(main, "Unicode")), xml_number_or(main, "conf", NAN));
}

/* Editors keep a type as custom="structure {type:heading;}". The nearest that is given counts. */
static ocrprep_status read_type(const xml_node *node, ocrprep_region *region, ocrprep_error *error)
{
    for (; node && !xml_is(node, "Page"); node = node->parent) {
        const char *custom = xml_attribute(node, "custom");
        const char *structure = custom ? strstr(custom, "structure") : NULL;
        const char *start = structure ? strstr(structure, "type:") : NULL;
        start = start ? skip_space(start + strlen("type:")) : NULL;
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

/* A line or a word. */
static ocrprep_status read_element(label_file *file, label_item *item, const xml_node *node, ocrprep_error *error)
{
    ocrprep_region *region;
    file->line = node->line;
    TRY(label_add_region(file, item, STARTS_ANYWHERE, &region, error));
    TRY(read_points(xml_child(node, "Coords"), &region->outline, error));
    TRY(read_points(xml_child(node, "Baseline"), &region->baseline, error));
    TRY(read_type(node, region, error));
    region->score = xml_number_or(xml_child(node, "Coords"), "conf", NAN);

    line_words words = {0};
    add_text(node, &words);
    if (!words.text.size)
        for (const xml_node *word = node; (word = xml_find(word, node, "Word"));)
            add_text(word, &words);
    return words_finish(&words, region, error);
}

static ocrprep_status read_lines(label_file *file, label_item *item, const xml_node *block, ocrprep_error *error)
{
    for (const xml_node *line = block->first_child; line; line = line->next) {
        if (!xml_is(line, "TextLine"))
            continue;
        if (!label_wants_words(file) || !xml_child(line, "Word"))
            TRY(read_element(file, item, line, error));
        else
            for (const xml_node *word = line; (word = xml_find(word, line, "Word"));)
                TRY(read_element(file, item, word, error));
    }
    return OCRPREP_OK;
}

static int compare_ranks(const void *a, const void *b)
{
    const ranked_region *first = a, *second = b;
    return first->rank != second->rank ? ORDER(first->rank, second->rank) : ORDER(first->position, second->position);
}

static ocrprep_status add_ranked(region_list *list, const xml_node *node, double rank, ocrprep_error *error)
{
    ranked_region *added = LIST_ADD(list);
    if (!added)
        return FAIL_MEMORY(error);
    *added = (ranked_region){node, rank, list->count};
    return OCRPREP_OK;
}

static void sort_ranked(region_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_ranks);
}

/* Numbers the regions that a group of the reading order names, and those of the groups inside it. */
static ocrprep_status rank_group(const xml_node *group, json_t *ranks, ocrprep_error *error)
{
    const char *id = xml_attribute(group, "regionRef");
    if (id && json_object_set_new(ranks, id, json_integer(json_object_size(ranks))))
        return FAIL_MEMORY(error);
    region_list members = {0};
    ocrprep_status status = OCRPREP_OK;
    for (const xml_node *child = group ? group->first_child : NULL; child && status == OCRPREP_OK; child = child->next)
        status = add_ranked(&members, child, xml_number_or(child, "index", INFINITY), error);
    sort_ranked(&members);
    for (size_t i = 0; i < members.count && status == OCRPREP_OK; i++)
        status = rank_group(members.items[i].node, ranks, error);
    free(members.items);
    return status;
}

/* A region that the order leaves out takes the place of the one that holds it, or else comes last. */
static double rank_of(const xml_node *node, const json_t *ranks)
{
    for (; node; node = node->parent) {
        const char *id = xml_attribute(node, "id");
        if (id && json_object_get(ranks, id))
            return json_number_value(json_object_get(ranks, id));
    }
    return INFINITY;
}

static ocrprep_status read_page(label_file *file, const xml_node *page, json_t *ranks, region_list *blocks,
                                ocrprep_error *error)
{
    label_item *item;
    TRY(label_file_add_page(file, xml_attribute(page, "imageFilename"), &item, error));
    label_set_size(item, xml_number_or(page, "imageWidth", 0), xml_number_or(page, "imageHeight", 0));
    TRY(rank_group(xml_child(page, "ReadingOrder"), ranks, error));
    size_t without_lines = 0;
    for (const xml_node *node = page; (node = xml_following(node, page));) {
        if (xml_child(node, "TextLine"))
            TRY(add_ranked(blocks, node, rank_of(node, ranks), error));
        else if (xml_is(node, "TextRegion") && !xml_child(node, "TextRegion"))
            without_lines++;
    }
    sort_ranked(blocks);
    for (size_t i = 0; i < blocks->count; i++)
        TRY(read_lines(file, item, blocks->items[i].node, error));
    if (without_lines)
        TRY(page_warn(item->page, error, "text regions that have no lines, and were not read: %zu", without_lines));
    return OCRPREP_OK;
}

static ocrprep_status read_root(label_file *file, const xml_node *root, ocrprep_error *error)
{
    const xml_node *page = xml_child(xml_child(root, "PcGts"), "Page");
    if (!page)
        return FAIL(error, OCRPREP_BAD_DATA, "there is no Page inside a PcGts element");
    json_t *ranks = json_object();
    region_list blocks = {0};
    ocrprep_status status = ranks ? read_page(file, page, ranks, &blocks, error) : FAIL_MEMORY(error);
    json_decref(ranks);
    free(blocks.items);
    return status;
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    return label_file_read_xml(file, read_root, error);
}

static void add_region(label_draft *draft, const ocrprep_page *page, size_t index)
{
    const ocrprep_region *region = &page->regions.items[index];
    buffer *out = &draft->out;
    buffer_printf(out, "  <TextRegion id=\"r%zu\"", index + 1);
    if (region->type) {
        buffer_add_text(out, " custom=\"structure {type:");
        draft_add_xml(draft, draft_plain_text(draft, region->type, ";{}"));
        buffer_add_text(out, ";}\"");
    }
    buffer_add_text(out, "><Coords points=\"");
    draft_add_outline(draft, region, page);
    buffer_printf(out, "\"/>\n   <TextLine id=\"r%zul1\"><Coords points=\"", index + 1);
    draft_add_outline(draft, region, page);
    buffer_add_char(out, '"');
    draft_add_confidence(draft, "conf", region->score);
    buffer_add_text(out, "/><Baseline points=\"");
    draft_add_baseline(draft, region, page);
    buffer_add_text(out, "\"/>");
    if (region->text) {
        buffer_add_text(out, "<TextEquiv");
        draft_add_confidence(draft, "conf", region->text_score);
        buffer_add_text(out, "><Unicode>");
        draft_add_xml(draft, region->text);
        buffer_add_text(out, "</Unicode></TextEquiv>");
    }
    buffer_add_text(out, "</TextLine></TextRegion>\n");
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *out = &draft->out;
    buffer_add_text(out, XML_DECLARATION "<PcGts " SCHEMA ">\n"
                                         " <Metadata><Creator>ocrprep</Creator><Created>" CREATED
                                         "</Created><LastChange>" CREATED
                                         "</LastChange></Metadata>\n <Page imageFilename=\"");
    draft_add_xml(draft, image);
    buffer_printf(out, "\" imageWidth=\"%d\" imageHeight=\"%d\">\n", page->width, page->height);
    if (page->regions.count) {
        buffer_add_text(out, "  <ReadingOrder><OrderedGroup id=\"order\">\n");
        for (size_t i = 0; i < page->regions.count; i++)
            buffer_printf(out, "   <RegionRefIndexed index=\"%zu\" regionRef=\"r%zu\"/>\n", i, i + 1);
        buffer_add_text(out, "  </OrderedGroup></ReadingOrder>\n");
    }
    for (size_t i = 0; i < page->regions.count; i++)
        add_region(draft, page, i);
    buffer_add_text(out, " </Page>\n</PcGts>\n");
}

const label_format page_xml_format = {
    .name = "page",
    .summary = "PAGE XML",
    .extensions = ".xml .page ",
    .declares_encoding = true,
    .recognise = recognise,
    .read = read_file,
    .needs_size = true,
    .holds = HOLDS(OUTLINE) | HOLDS(TILT) | HOLDS(BASELINE) | HOLDS(TEXT) | HOLDS(SCORE) | HOLDS(TEXT_SCORE) |
             HOLDS(TYPE) | HOLDS(EMPTY_PAGE),
    .write = write_page,
};
