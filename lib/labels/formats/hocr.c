/* hOCR: HTML whose classes name the parts of a page, and whose titles hold their properties. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "labels/syntax/xml.h"
#include "labels/words.h"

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

/* Joins all text inside `node`, with each run of white space as one space. */
static void gather_text(const xml_node *node, buffer *text, bool *space_due)
{
    const char *id = xml_attribute(node, "id");
    if (id && has_class(node, "ocrx_cinfo") && (strstr(id, "choice") || strstr(id, "step") || strstr(id, "symbol")))
        return; /* Tesseract's other guesses at a character */
    for (const char *at = buffer_text(&node->text); *at; at++) {
        bool is_space = strchr(SPACES, *at);
        if (!is_space && *space_due && text->size)
            buffer_add_char(text, ' ');
        if (!is_space)
            buffer_add_char(text, *at);
        *space_due = is_space;
    }
    for (const xml_node *child = node->first_child; child; child = child->next) {
        *space_due &= !(is_word(node) && has_class(child, "ocrx_cinfo"));
        gather_text(child, text, space_due);
    }
}

static void add_word(const xml_node *node, line_words *words)
{
    buffer text = {0};
    bool space_due = false;
    double percent = NAN;
    gather_text(node, &text, &space_due);
    numbers_of(node, "x_wconf", &percent, 1);
    words_add(words, " ", text.data, percent / 100);
    words->text.failed |= text.failed;
    buffer_free(&text);
}

static ocrprep_status read_shape(const xml_node *node, ocrprep_region *region, ocrprep_error *error)
{
    double box[4], pair[2];
    for (const char *rest = property(node, "poly"); rest && scan_numbers(&rest, pair, 2) == 2;)
        TRY(polygon_add(&region->outline, (ocrprep_point){pair[0], pair[1]}, error));
    if (!numbers_of(node, "bbox", box, 4))
        return property(node, "bbox") ? FAIL(error, OCRPREP_BAD_DATA, "a bbox is not four numbers") : OCRPREP_OK;
    if (!region->outline.count)
        TRY(label_set_box(region, box[0], box[1], box[2], box[3], error));
    if (!isnan(region->angle) || !numbers_of(node, "baseline", pair, 2))
        return OCRPREP_OK;
    double start = box[3] + pair[1], end = start + pair[0] * (box[2] - box[0]);
    return polygon_set(&region->baseline, (const ocrprep_point[]){{box[0], start}, {box[2], end}}, 2, error);
}

/* A line or a word. */
static ocrprep_status read_element(label_file *file, label_item *item, const xml_node *node, ocrprep_error *error)
{
    ocrprep_region *region;
    file->line = node->line;
    TRY(label_add_region(file, item, STARTS_ANYWHERE, &region, error));
    for (const xml_node *outer = node; outer; outer = outer->parent) {
        double anticlockwise;
        if (isnan(region->angle) && numbers_of(outer, "textangle", &anticlockwise, 1))
            region->angle = -anticlockwise;
        if (!region->type && line_class_of(outer))
            TRY(label_set_type(region, line_class_of(outer)->type, error));
    }
    TRY(read_shape(node, region, error));

    line_words words = {0};
    for (const xml_node *word = node; (word = xml_following(word, node));)
        if (is_word(word))
            add_word(word, &words);
    if (!words.text.size)
        add_word(node, &words);
    return words_finish(&words, region, error);
}

/* Takes the outermost element that is a line, or a word if words are wanted or it is in no line. */
static ocrprep_status read_inside(label_file *file, label_item *item, const xml_node *parent, ocrprep_error *error)
{
    for (const xml_node *node = parent->first_child; node; node = node->next) {
        bool is_line = has_line_class(node) && !holds(node, has_line_class);
        if (is_word(node) || (is_line && !(label_wants_words(file) && holds(node, is_word))))
            TRY(read_element(file, item, node, error));
        else
            TRY(read_inside(file, item, node, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status read_page(label_file *file, const xml_node *node, ocrprep_error *error)
{
    const char *value = property(node, "image");
    bool quoted = value && *value == '"';
    char *image = value ? strndup(value + quoted, strcspn(value + quoted, quoted ? "\"" : ";")) : strdup("");
    if (!image)
        return FAIL_MEMORY(error);
    label_item *item;
    bool unnamed = strcmp(image, "unknown") == 0 || strcmp(image, "stdin") == 0; /* Tesseract's words */
    ocrprep_status status = label_file_add_page(file, unnamed ? NULL : image, &item, error);
    free(image);
    TRY(status);

    double box[4], index;
    if (numbers_of(node, "bbox", box, 4) && box[0] == 0 && box[1] == 0)
        label_set_size(item, box[2], box[3]);
    if (numbers_of(node, "ppageno", &index, 1) && index >= 0)
        item->page->number = (int)index + 1;
    item->counts_files = true;
    return read_inside(file, item, node, error);
}

static ocrprep_status read_root(label_file *file, const xml_node *root, ocrprep_error *error)
{
    for (const xml_node *node = root; (node = xml_following(node, root));)
        if (has_class(node, "ocr_page"))
            TRY(read_page(file, node, error));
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
                    " <meta name=\"ocr-capabilities\" content=\"ocr_page ocr_line ocrx_word ocrp_poly ocrp_wconf\"/>\n"
                    "</head>\n<body>\n");
}

static void open_span(label_draft *draft, const ocrprep_page *page, size_t index, bool as_word)
{
    const ocrprep_region *region = &page->regions.items[index];
    buffer *out = &draft->out;
    pixel_box box = region_box(region, page);
    buffer_printf(out, "<span class=\"%s\" id=\"%s_%zu_%zu\" title=\"bbox %d %d %d %d",
                  as_word ? "ocrx_word" : "ocr_line", as_word ? "word" : "line", draft->pages + 1, index + 1, box.left,
                  box.top, box.right, box.bottom);
    if (region->outline.count || !region_is_level_box(region)) {
        const ocrprep_point *corners = region->points;
        double clockwise = atan2(corners[1].y - corners[0].y, corners[1].x - corners[0].x) * 180 / M_PI;
        buffer_printf(out, "; textangle %ld; poly", lround(360 - clockwise) % 360);
        size_t count;
        const ocrprep_point *points = region_shape(region, &count);
        for (size_t i = 0; i < count; i++)
            buffer_printf(out, " %d %d", whole_pixel(points[i].x, page->width), whole_pixel(points[i].y, page->height));
    }
    if (!isnan(region->text_score))
        buffer_printf(out, "; x_wconf %ld", lround(100.0 * region->text_score));
    buffer_add_text(out, "\">");
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *out = &draft->out;
    bool words = draft->settings->search.level == LEVEL_WORD;
    buffer_printf(out, " <div class=\"ocr_page\" id=\"page_%zu\" title='image \"", draft->pages + 1);
    draft_add_xml(draft, draft_plain_text(draft, image, "\""));
    buffer_printf(out, "\"; bbox 0 0 %d %d; ppageno %d'>\n", page->width, page->height, page->number - 1);
    for (size_t i = 0; i < page->regions.count; i++) {
        const char *text = page->regions.items[i].text;
        buffer_add_text(out, "  ");
        open_span(draft, page, i, false);
        if (words)
            open_span(draft, page, i, true);
        draft_add_xml(draft, text ? draft_words(draft, text) : "");
        buffer_add_text(out, words ? "</span></span>\n" : "</span>\n");
    }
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
    .holds = HOLDS(OUTLINE) | HOLDS(TILT) | HOLDS(TEXT) | HOLDS(TEXT_SCORE) | HOLDS(EMPTY_PAGE) | HOLDS(PAGE_NUMBER),
    .begin = begin,
    .write = write_page,
    .end = end,
};
