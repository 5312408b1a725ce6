/* hOCR: HTML whose classes name the parts of a page, and whose titles hold their properties. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "labels/syntax/xml_order.h"
#include "labels/fields/origin.h"

/* Each class of line, with the type that it stands for. */
static const struct line_class {
    const char *name, *type;
} line_classes[] = {
    {"ocr_line", NULL},         {"ocrx_line", NULL},      {"ocr_header", "header"},
    {"ocr_caption", "caption"}, {"ocr_footer", "footer"}, {"ocr_textfloat", "textfloat"},
};

static bool recognise(const char *text)
{
    return *skip_space(text) == '<' && strstr(text, "ocr_page");
}

static bool has_class(const xml_node *node, const char *name)
{
    const char *classes = xml_attribute(node, "class");
    for (const char *at = classes ? strstr(classes, name) : NULL; at; at = strstr(at + 1, name))
        if ((at == classes || strchr(SPACES, at[-1])) && strchr(SPACES, at[strlen(name)]))
            return true;
    return false;
}

static const struct line_class *line_class_of(const xml_node *node)
{
    for (size_t i = 0; i < COUNT_OF(line_classes); i++)
        if (has_class(node, line_classes[i].name))
            return &line_classes[i];
    return NULL;
}

static bool is_word(const xml_node *node)
{
    return has_class(node, "ocrx_word") || has_class(node, "ocr_word");
}

static bool holds(const xml_node *top, bool (*test)(const xml_node *))
{
    for (const xml_node *node = top; (node = xml_following(node, top));)
        if (test(node))
            return true;
    return false;
}

static bool has_line_class(const xml_node *node)
{
    return line_class_of(node) != NULL;
}

/* The value's start, or NULL. A quoted value may hold semicolons. */
static const char *property(const xml_node *node, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = xml_attribute(node, "title"); at && *at; at += *at == ';') {
        at = skip_space(at);
        if (strncmp(at, name, length) == 0 && strchr(SPACES, at[length]))
            return skip_space(at + length);
        for (bool quoted = false; *at && (quoted || *at != ';'); at++)
            quoted ^= *at == '"';
    }
    return NULL;
}

static bool numbers_of(const xml_node *node, const char *name, double *values, size_t count)
{
    const char *text = property(node, name);
    return text && scan_numbers(&text, values, count) == count;
}

/* What is not the page's text: rejected readings, Tesseract's other guesses at a character, and ruby. */
static bool is_not_text(const xml_node *node)
{
    const char *id = xml_attribute(node, "id");
    if (has_class(node->parent, "alternatives") && xml_child(node->parent, "ins"))
        return node != xml_child(node->parent, "ins");
    if (id && has_class(node, "ocrx_cinfo"))
        return strstr(id, "choice") || strstr(id, "step") || strstr(id, "symbol");
    return (xml_is(node, "del") && has_class(node, "alt")) || xml_is(node, "rt") || xml_is(node, "rp");
}

/* Text with each run of white space as one space, and none at its ends. */
typedef struct gathered_text {
    buffer text;
    bool starts_with_space, space_due;
} gathered_text;

static void gather_text(const xml_node *node, gathered_text *all)
{
    const char *picture = has_class(node->parent, "ocr_dropcap") ? xml_attribute(node, "alt") : NULL;
    for (const char *at = picture ? picture : xml_is(node, "br") ? " " : buffer_text(&node->text); *at; at++) {
        bool is_space = strchr(SPACES, *at);
        all->starts_with_space |= is_space && !all->text.size;
        if (!is_space && all->space_due && all->text.size)
            buffer_add_char(&all->text, ' ');
        if (!is_space)
            buffer_add_char(&all->text, *at);
        all->space_due = is_space;
    }
    for (const xml_node *child = node->first_child; child; child = child->next) {
        all->space_due &= !(is_word(node) && has_class(child, "ocrx_cinfo"));
        gather_text(child, all);
    }
}

static ocrprep_status read_outline(const xml_node *node, polygon *outline, ocrprep_error *error)
{
    double box[4], pair[2];
    for (const char *rest = property(node, "poly"); rest && scan_numbers(&rest, pair, 2) == 2;)
        TRY(polygon_add(outline, (ocrprep_point){pair[0], pair[1]}, error));
    if (!numbers_of(node, "bbox", box, 4))
        return property(node, "bbox") ? FAIL(error, OCRPREP_BAD_DATA, "a bbox is not four numbers") : OCRPREP_OK;
    return outline->count ? OCRPREP_OK : label_set_box(outline, box[0], box[1], box[2], box[3], error);
}

/* A slope, and an offset from the box's bottom left corner. Curves are left out, and so are the steep slopes that
 * Tesseract gives to columns. */
static ocrprep_status read_baseline(const xml_node *node, ocrprep_region *region, ocrprep_error *error)
{
    double box[4], terms[3];
    const char *text = property(node, "baseline");
    if (!text || scan_numbers(&text, terms, 3) != 2 || fabs(terms[0]) > 1 || fabs(remainder(region->angle, 360)) > 45 ||
        !numbers_of(node, "bbox", box, 4))
        return OCRPREP_OK;
    double start = box[3] + terms[1], end = start + terms[0] * (box[2] - box[0]);
    return polygon_set(&region->baseline, (const ocrprep_point[]){{box[0], start}, {box[2], end}}, 2, error);
}

static double confidence_of(const xml_node *node)
{
    double percent = NAN;
    numbers_of(node, "x_wconf", &percent, 1);
    return percent / 100;
}

static float angle_of(const xml_node *node)
{
    double anticlockwise = NAN;
    numbers_of(node, "textangle", &anticlockwise, 1);
    return -anticlockwise;
}

typedef struct hocr_reader {
    label_file *file;
    label_item *item;
    bool is_guessed;  /* an OCR system wrote the file */
    word_joint joint; /* before the next word */
    bool follows_word;
} hocr_reader;

/* Adds the words in `node`. Text between them, such as punctuation, becomes a word with no box. */
static ocrprep_status read_words(hocr_reader *reader, const xml_node *node, ocrprep_error *error)
{
    if (!is_word(node) && holds(node, is_word)) {
        for (const xml_node *child = node->first_child; child; child = child->next)
            TRY(read_words(reader, child, error));
        return OCRPREP_OK;
    }
    gathered_text all = {0};
    gather_text(node, &all);
    if (all.starts_with_space || (is_word(node) && reader->follows_word))
        reader->joint = JOINT_UNSTATED;
    line_word *word = NULL;
    ocrprep_status status = buffer_status(&all.text, error);
    if (status == OCRPREP_OK && (all.text.size || is_word(node)))
        status = words_add(&reader->file->words, reader->joint, all.text.data, confidence_of(node), &word, error);
    buffer_free(&all.text);
    if (status != OCRPREP_OK || !word)
        return status;
    reader->joint = all.space_due ? JOINT_UNSTATED : JOINT_NONE;
    reader->follows_word = is_word(node);
    word->line = node->line;
    word->angle = angle_of(node);
    return is_word(node) ? read_outline(node, &word->outline, error) : OCRPREP_OK;
}

static bool is_block(const xml_node *node)
{
    return has_class(node, "ocr_par") || has_class(node, "ocr_carea") || has_class(node, "ocrx_block");
}

/* A picture that stands for characters which were not recognised. */
static bool is_glyph(const xml_node *node)
{
    return has_class(node, "ocr_glyph") || has_class(node, "ocr_glyphs");
}

static bool has_confidences(const xml_node *node)
{
    return property(node, "x_confs") || property(node, "x_conf") || property(node, "nlp");
}

static ocrprep_status read_text(hocr_reader *reader, const xml_node *node, ocrprep_region *region, ocrprep_error *error)
{
    reader->joint = JOINT_NONE;
    reader->follows_word = false;
    TRY(read_words(reader, node, error));
    TRY(words_give_text(&reader->file->words, region, error));
    if (region->text && !isnan(confidence_of(node)))
        region->text_score = CLAMP(confidence_of(node), 0, 1);
    if (reader->is_guessed || !isnan(region->text_score) || has_confidences(node) || holds(node, has_confidences))
        TRY(label_set_guessed(region, error));
    if (holds(node, is_glyph))
        TRY(text_replace(&region->doubt, DOUBT_UNCLEAR, error));
    return label_apply_origin_tag(region, xml_attribute(node, "id"), error);
}

/* A line, or a word that is in none. */
static ocrprep_status read_line(hocr_reader *reader, const xml_node *node, ocrprep_error *error)
{
    label_file *file = reader->file;
    ocrprep_region *region;
    file->line = node->line;
    TRY(label_add_region(file, reader->item, STARTS_ANYWHERE, &region, error));
    const xml_node *block = NULL;
    for (const xml_node *outer = node; outer; outer = outer->parent) {
        region->angle = isnan(region->angle) ? angle_of(outer) : region->angle;
        block = !block && is_block(outer) ? outer : block;
        if (!region->type && line_class_of(outer))
            TRY(label_set_type(region, line_class_of(outer)->type, error));
    }
    label_set_block(file, region, (uintptr_t)(block ? block : node));
    TRY(read_outline(node, &region->outline, error));
    TRY(read_baseline(node, region, error));
    TRY(read_text(reader, node, region, error));
    return words_end_line(&file->words, reader->item, label_wants_words(file), error);
}

static bool has_text(const xml_node *node)
{
    return *skip_space(buffer_text(&node->text));
}

static ocrprep_status skip_block(const hocr_reader *reader, const xml_node *node, ocrprep_error *error)
{
    ocrprep_region *region;
    TRY(label_add_region(reader->file, reader->item, STARTS_ANYWHERE, &region, error));
    TRY(read_outline(node, &region->outline, error));
    return text_replace(&region->skipped, SKIPPED_NO_LINES, error);
}

static double order_of(const xml_node *node)
{
    double order = INFINITY;
    numbers_of(node, "order", &order, 1);
    return order;
}

static ocrprep_status read_element(void *reader, const xml_node *node, ocrprep_error *error)
{
    if (is_word(node) || (has_line_class(node) && !holds(node, has_line_class)))
        return read_line(reader, node, error);
    if (is_block(node) && !holds(node, has_line_class) && !holds(node, is_word) && holds(node, has_text))
        return skip_block(reader, node, error);
    return visit_by_rank(node, NULL, order_of, read_element, reader, error);
}

static ocrprep_status read_page(hocr_reader *reader, const xml_node *node, ocrprep_error *error)
{
    const char *value = property(node, "image");
    bool quoted = value && (*value == '"' || *value == '\'');
    char *image = value ? strndup(value + quoted, strcspn(value + quoted, (char[]){quoted ? *value : ';', 0})) : strdup("");
    if (!image)
        return FAIL_MEMORY(error);
    bool unnamed = strcmp(image, "unknown") == 0 || strcmp(image, "stdin") == 0; /* Tesseract's words */
    ocrprep_status status = label_file_add_page(reader->file, unnamed ? NULL : quoted ? image : trim(image), &reader->item, error);
    free(image);
    TRY(status);

    double box[4], index = NAN;
    if (numbers_of(node, "bbox", box, 4) && box[0] == 0 && box[1] == 0)
        label_set_size(reader->item, box[2], box[3]);
    numbers_of(node, "ppageno", &index, 1);
    label_file_number_page(reader->file, index + 1);
    TRY(visit_by_rank(node, NULL, order_of, read_element, reader, error));
    label_drop_lone_blocks(reader->item);
    return OCRPREP_OK;
}

static ocrprep_status read_root(label_file *file, xml_node *root, ocrprep_error *error)
{
    hocr_reader reader = {file};
    xml_prune(root, is_not_text);
    for (const xml_node *node = root; (node = xml_following(node, root));) {
        const char *name = xml_attribute(node, "name"), *system = xml_attribute(node, "content");
        if (xml_is(node, "meta") && name && system && strcmp(name, "ocr-system") == 0)
            reader.is_guessed = strcmp(system, "ocrprep") != 0;
        if (has_class(node, "ocr_page"))
            TRY(read_page(&reader, node, error));
    }
    return file->pages.count ? OCRPREP_OK : FAIL(error, OCRPREP_BAD_DATA, "no element has the class ocr_page");
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    /* An HTML parser would quietly close whatever is open. */
    if (mentions_element(file->text, "html") && !strcasestr(file->text, "</html") && !strcasestr(file->text, "</body"))
        return FAIL(error, OCRPREP_BAD_DATA, "the file ends early: it has no </body> or </html>");
    return label_file_read_html(file, read_root, error);
}

static void begin(label_draft *draft)
{
    buffer_add_text(&draft->out, XML_DECLARATION
                    "<!DOCTYPE html>\n<html xmlns=\"http://www.w3.org/1999/xhtml\">\n<head><title>ocrprep</title>\n"
                    " <meta http-equiv=\"Content-Type\" content=\"text/html;charset=utf-8\"/>\n"
                    " <meta name=\"ocr-system\" content=\"ocrprep\"/>\n"
                    " <meta name=\"ocr-capabilities\" content=\"ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_poly ocrp_wconf\"/>\n"
                    "</head>\n<body>\n");
}

static void add_box(buffer *out, pixel_box box)
{
    buffer_printf(out, " title=\"bbox %d %d %d %d", box.left, box.top, box.right, box.bottom);
}

static void end_title(buffer *out, float text_score)
{
    if (!isnan(text_score))
        buffer_printf(out, "; x_wconf %ld", lround(100.0 * text_score));
    buffer_add_text(out, "\">");
}

static void add_shape(buffer *out, const ocrprep_region *region, const ocrprep_page *page)
{
    add_box(out, region_box(region, page));
    if (!region->outline.count && region_is_level_box(region))
        return;
    const ocrprep_point *corners = region->points;
    double clockwise = atan2(corners[1].y - corners[0].y, corners[1].x - corners[0].x) * 180 / M_PI;
    buffer_printf(out, "; textangle %ld; poly", lround(360 - clockwise) % 360);
    size_t count;
    const ocrprep_point *points = region_shape(region, &count);
    for (size_t i = 0; i < count; i++)
        buffer_printf(out, " %d %d", whole_pixel(points[i].x, page->width), whole_pixel(points[i].y, page->height));
}

/* It can only be straight, and nearly level. */
static void add_baseline(label_draft *draft, const ocrprep_region *region, pixel_box box)
{
    const ocrprep_point *ends = region->baseline.items;
    if (region->baseline.count != 2 || fabsf(ends[1].y - ends[0].y) >= ends[1].x - ends[0].x) {
        draft->lost[FACT_BASELINE] += region->baseline.count > 0;
        return;
    }
    double slope = (ends[1].y - ends[0].y) / (ends[1].x - ends[0].x);
    buffer_add_text(&draft->out, "; baseline ");
    buffer_add_number(&draft->out, slope, 4);
    buffer_printf(&draft->out, " %ld", lround(ends[0].y + slope * (box.left - ends[0].x) - box.bottom));
}

static void add_words(label_draft *draft, const ocrprep_region *region, const ocrprep_page *page)
{
    for (size_t i = 0; i < region->words.count; i++) {
        const region_word *word = &region->words.items[i];
        buffer_add_text(&draft->out, "\n    <span class=\"ocrx_word\"");
        add_box(&draft->out, word_box(word, page));
        end_title(&draft->out, word->text_score);
        draft_add_xml(draft, draft_words(draft, word->text));
        buffer_add_text(&draft->out, "</span>");
    }
}

static void add_line(label_draft *draft, const ocrprep_page *page, size_t index)
{
    const ocrprep_region *region = &page->regions.items[index];
    buffer *out = &draft->out;
    buffer_add_text(out, "   <span class=\"ocr_line\"");
    draft_add_line_id(draft, "id", "line_", draft->regions + index + 1, region);
    add_shape(out, region, page);
    add_baseline(draft, region, region_box(region, page));
    end_title(out, region->text_score);
    if (region_has_words(region)) {
        add_words(draft, region, page);
    } else if (draft->settings->search.level == LEVEL_WORD) {
        buffer_add_text(out, "<span class=\"ocrx_word\"");
        add_shape(out, region, page);
        end_title(out, region->text_score);
        draft_add_xml(draft, region->text ? draft_words(draft, region->text) : "");
        buffer_add_text(out, "</span>");
    } else {
        draft_add_xml(draft, region->text ? draft_words(draft, region->text) : "");
    }
    buffer_add_text(out, "</span>\n");
}

static void add_block(label_draft *draft, const ocrprep_page *page, size_t first, size_t end)
{
    buffer *out = &draft->out;
    bool is_wrapped = page->regions.items[first].block > 0;
    if (is_wrapped) {
        buffer_add_text(out, "  <div class=\"ocr_carea\"");
        add_box(out, block_box(page, first, end));
        buffer_add_text(out, "\"><p class=\"ocr_par\"");
        add_box(out, block_box(page, first, end));
        buffer_add_text(out, "\">\n");
    }
    for (size_t i = first; i < end; i++)
        add_line(draft, page, i);
    buffer_add_text(out, is_wrapped ? "  </p></div>\n" : "");
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *out = &draft->out;
    buffer_printf(out, " <div class=\"ocr_page\" id=\"page_%zu\" title='image \"", draft->pages + 1);
    draft_add_xml(draft, draft_plain_text(draft, image, "\""));
    buffer_printf(out, "\"; bbox 0 0 %d %d; ppageno %d'>\n", page->width, page->height, page->number - 1);
    for (size_t first = 0; first < page->regions.count; first = block_end(page, first))
        add_block(draft, page, first, block_end(page, first));
    buffer_add_text(out, " </div>\n");
}

static void end(label_draft *draft)
{
    buffer_add_text(&draft->out, "</body>\n</html>\n");
}

const label_format hocr_format = {
    .name = "hocr",
    .summary = "hOCR",
    .extensions = ".hocr .html .htm .xhtml .xml ",
    .declares_encoding = true,
    .recognise = recognise,
    .read = read_file,
    .joins_pages = true,
    .needs_size = true,
    .wants_baselines = true,
    .groups_blocks = true,
    .holds = HOLDS(OUTLINE) | HOLDS(TILT) | HOLDS(TEXT) | HOLDS(TEXT_SCORE) | HOLDS(EMPTY_PAGE) | HOLDS(PAGE_NUMBER) | HOLDS(BASELINE) | HOLDS(ORIGIN) | HOLDS_STRUCTURE,
    .begin = begin,
    .write = write_page,
    .end = end,
};
