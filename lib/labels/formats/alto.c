/* ALTO: versions 2 to 4 are read, and 4.2 is written. */
#include <math.h>
#include <string.h>

#include "labels/syntax/xml.h"
#include "labels/words.h"

#define SCHEMA \
    XML_SCHEMA("http://www.loc.gov/standards/alto/ns-v4#", "http://www.loc.gov/standards/alto/v4/alto-4-2.xsd")

typedef struct alto_page {
    label_file *file;
    label_item *item;
    const json_t *tags; /* an ID, to its label */
} alto_page;

static bool recognise(const char *text)
{
    return mentions_element(text, "alto");
}

static const xml_node *find_polygon(const xml_node *node)
{
    return xml_child(xml_child(node, "Shape"), "Polygon");
}

static ocrprep_status read_shape(const xml_node *node, ocrprep_region *region, ocrprep_error *error)
{
    double left, top, width, height, level;
    TRY(xml_number(node, "HPOS", &left, error));
    TRY(xml_number(node, "VPOS", &top, error));
    TRY(xml_number(node, "WIDTH", &width, error));
    TRY(xml_number(node, "HEIGHT", &height, error));
    const char *points = xml_attribute(find_polygon(node), "POINTS"), *baseline = xml_attribute(node, "BASELINE");
    if (points)
        TRY(scan_points(points, &region->outline, error));
    else if (!isnan(left + top + width + height))
        TRY(label_set_box(region, left, top, left + width, top + height, error));
    /* Before version 4.2 a baseline is one height, which tells nothing about the line's direction. */
    if (baseline && xml_number(node, "BASELINE", &level, NULL) != OCRPREP_OK)
        TRY(scan_points(baseline, &region->baseline, error));
    return OCRPREP_OK;
}

/* A type and a rotation may be given on any element around the text. */
static ocrprep_status read_inherited(const alto_page *page, const xml_node *node, ocrprep_region *region,
                                     ocrprep_error *error)
{
    for (; node; node = node->parent) {
        const char *tags = xml_attribute(node, "TAGREFS");
        const char *label = tags ? json_string_value(json_object_getn(page->tags, tags, strcspn(tags, " "))) : NULL;
        if (label && !region->type && strcmp(label, "default") != 0)
            TRY(label_set_type(region, label, error));
        double anticlockwise;
        TRY(xml_number(node, "ROTATION", &anticlockwise, error));
        if (isnan(region->angle))
            region->angle = -anticlockwise;
    }
    return OCRPREP_OK;
}

static void add_word(const xml_node *node, const char *separator, line_words *words)
{
    words_add(words, separator, xml_attribute(node, "CONTENT"), xml_number_or(node, "WC", NAN));
}

static void add_line_words(const xml_node *line, line_words *words)
{
    /* Some programs write no SP at all. */
    const char *unmarked = xml_child(line, "SP") ? "" : " ", *separator = "";
    for (const xml_node *node = line->first_child; node; node = node->next) {
        if (xml_is(node, "String") || xml_is(node, "HYP")) {
            add_word(node, xml_is(node, "HYP") ? "" : separator, words);
            separator = unmarked;
        } else if (xml_is(node, "SP")) {
            separator = " ";
        }
    }
}

/* A TextLine or a String. */
static ocrprep_status read_element(const alto_page *page, const xml_node *node, ocrprep_error *error)
{
    ocrprep_region *region;
    page->file->line = node->line;
    TRY(label_add_region(page->file, page->item, STARTS_ANYWHERE, &region, error));
    TRY(read_shape(node, region, error));
    TRY(read_inherited(page, node, region, error));
    line_words words = {0};
    if (xml_is(node, "TextLine")) {
        add_line_words(node, &words);
    } else {
        const xml_node *after = node->next && !node->next->name ? node->next->next : node->next;
        add_word(node, "", &words);
        add_word(xml_is(after, "HYP") ? after : NULL, "", &words);
    }
    return words_finish(&words, region, error);
}

/* A lone String that spans its line says less about the shape than the line does. */
static bool has_word_boxes(const xml_node *line)
{
    const xml_node *first = xml_child(line, "String");
    if (find_polygon(first))
        return true;
    return xml_attribute(first, "HPOS") && (xml_find(first, line, "String") || !find_polygon(line));
}

static ocrprep_status read_page(alto_page *page, const xml_node *node, const xml_node *description,
                                ocrprep_error *error)
{
    const char *unit = xml_text(xml_child(description, "MeasurementUnit"));
    const char *image = xml_text(xml_child(xml_child(description, "sourceImageInformation"), "fileName"));
    double width = xml_number_or(node, "WIDTH", 0), height = xml_number_or(node, "HEIGHT", 0);
    page->file->line = node->line;
    TRY(label_file_add_page(page->file, image ? trim((char *)image) : NULL, &page->item, error));
    if (!unit || strstr(unit, "pixel")) {
        label_set_size(page->item, width, height);
    } else if (width > 0 && height > 0) {
        page->item->span_width = width;
        page->item->span_height = height;
    } else {
        return FAIL(error, OCRPREP_BAD_DATA, "the unit is %.20s, and the Page has no WIDTH and HEIGHT to scale by",
                    unit);
    }
    /* Tesseract counts from 0, and libraries count the images of a book. */
    bool is_only_page = xml_child(node->parent, "Page") == node && !xml_find(node, node->parent, "Page");
    page->item->page->number =
        is_only_page ? fmax(xml_number_or(node, "PHYSICAL_IMG_NR", 1), 1) : page->file->pages.count;
    page->item->counts_files = true;

    for (const xml_node *line = node; (line = xml_find(line, node, "TextLine"));) {
        if (!label_wants_words(page->file) || !has_word_boxes(line))
            TRY(read_element(page, line, error));
        else
            for (const xml_node *word = line; (word = xml_find(word, line, "String"));)
                TRY(read_element(page, word, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status read_document(label_file *file, const xml_node *alto, json_t *tags, ocrprep_error *error)
{
    const xml_node *tag_list = xml_child(alto, "Tags"), *layout = xml_child(alto, "Layout");
    if (!xml_child(layout, "Page"))
        return FAIL(error, OCRPREP_BAD_DATA, "there is no Page inside an alto element's Layout");
    for (const xml_node *tag = tag_list; (tag = xml_following(tag, tag_list));) {
        const char *id = xml_attribute(tag, "ID"), *label = xml_attribute(tag, "LABEL");
        if (id && label && json_object_set_new(tags, id, json_string(label)))
            return FAIL_MEMORY(error);
    }
    alto_page page = {.file = file, .tags = tags};
    for (const xml_node *node = layout; (node = xml_find(node, layout, "Page"));)
        TRY(read_page(&page, node, xml_child(alto, "Description"), error));
    return OCRPREP_OK;
}

static ocrprep_status read_root(label_file *file, const xml_node *root, ocrprep_error *error)
{
    json_t *tags = json_object();
    ocrprep_status status = tags ? read_document(file, xml_child(root, "alto"), tags, error) : FAIL_MEMORY(error);
    json_decref(tags);
    return status;
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    return label_file_read_xml(file, read_root, error);
}

static void add_box(buffer *out, pixel_box box)
{
    buffer_printf(out, " HPOS=\"%d\" VPOS=\"%d\" WIDTH=\"%d\" HEIGHT=\"%d\"", box.left, box.top, box.right - box.left,
                  box.bottom - box.top);
}

static void add_region(label_draft *draft, const ocrprep_page *page, size_t index)
{
    const ocrprep_region *region = &page->regions.items[index];
    buffer *out = &draft->out;
    pixel_box box = region_box(region, page);
    buffer_printf(out, "   <TextBlock ID=\"b%zu\"", index + 1);
    add_box(out, box);
    if (region->type)
        buffer_printf(out, " TAGREFS=\"t%zu\"", draft_type_number(draft, region->type));
    buffer_printf(out, ">\n    <TextLine ID=\"l%zu\"", index + 1);
    add_box(out, box);
    buffer_add_text(out, " BASELINE=\"");
    draft_add_baseline(draft, region, page);
    buffer_add_text(out, "\"><Shape><Polygon POINTS=\"");
    draft_add_outline(draft, region, page);
    buffer_add_text(out, "\"/></Shape><String CONTENT=\"");
    draft_add_xml(draft, region->text ? region->text : "");
    buffer_add_char(out, '"');
    add_box(out, box);
    draft_add_confidence(draft, "WC", region->text_score);
    buffer_add_text(out, "/></TextLine></TextBlock>\n");
}

static void add_tags(label_draft *draft, const ocrprep_page *page)
{
    text_list_free(&draft->types);
    draft->types = (text_list){0};
    for (size_t i = 0; i < page->regions.count; i++)
        if (page->regions.items[i].type)
            draft_type_number(draft, page->regions.items[i].type);
    for (size_t i = 0; i < draft->types.count; i++) {
        buffer_printf(&draft->out, "%s<OtherTag ID=\"t%zu\" LABEL=\"", i ? "" : " <Tags>", i);
        draft_add_xml(draft, draft->types.items[i]);
        buffer_add_text(&draft->out, i + 1 < draft->types.count ? "\"/>" : "\"/></Tags>\n");
    }
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *out = &draft->out;
    buffer_add_text(out, XML_DECLARATION "<alto " SCHEMA ">\n"
                                         " <Description><MeasurementUnit>pixel</MeasurementUnit>"
                                         "<sourceImageInformation><fileName>");
    draft_add_xml(draft, image);
    buffer_add_text(out, "</fileName></sourceImageInformation></Description>\n");
    add_tags(draft, page);
    buffer_printf(out, " <Layout><Page ID=\"p1\" PHYSICAL_IMG_NR=\"%d\" WIDTH=\"%d\" HEIGHT=\"%d\">\n  <PrintSpace",
                  page->number, page->width, page->height);
    add_box(out, (pixel_box){0, 0, page->width, page->height});
    buffer_add_text(out, ">\n");
    for (size_t i = 0; i < page->regions.count; i++)
        add_region(draft, page, i);
    buffer_add_text(out, "  </PrintSpace>\n </Page></Layout>\n</alto>\n");
}

const label_format alto_format = {
    .name = "alto",
    .summary = "ALTO XML",
    .extensions = ".xml .alto ",
    .declares_encoding = true,
    .recognise = recognise,
    .read = read_file,
    .needs_size = true,
    .holds = HOLDS(OUTLINE) | HOLDS(TILT) | HOLDS(BASELINE) | HOLDS(TEXT) | HOLDS(TEXT_SCORE) | HOLDS(TYPE) |
             HOLDS(EMPTY_PAGE) | HOLDS(PAGE_NUMBER),
    .write = write_page,
};
