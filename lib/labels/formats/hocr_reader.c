#include "labels/formats/hocr_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "labels/fields/origin.h"
#include "labels/syntax/xml_order.h"

/* Each class of line, with the type that it stands for. */
static const struct line_class {
    const char *name, *type;
} line_classes[] = {
    {"ocr_line", NULL},         {"ocrx_line", NULL},      {"ocr_header", "header"},
    {"ocr_caption", "caption"}, {"ocr_footer", "footer"}, {"ocr_textfloat", "textfloat"},
};

bool hocr_recognise(const char *text)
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
    char *image =
        value ? strndup(value + quoted, strcspn(value + quoted, (char[]){quoted ? *value : ';', 0})) : strdup("");
    if (!image)
        return FAIL_MEMORY(error);
    bool unnamed = strcmp(image, "unknown") == 0 || strcmp(image, "stdin") == 0; /* Tesseract's words */
    ocrprep_status status = label_file_add_page(reader->file,
                                                unnamed  ? NULL
                                                : quoted ? image
                                                         : trim(image),
                                                &reader->item, error);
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

ocrprep_status hocr_read(label_file *file, ocrprep_error *error)
{
    /* An HTML parser would quietly close whatever is open. */
    if (mentions_element(file->text, "html") && !strcasestr(file->text, "</html") && !strcasestr(file->text, "</body"))
        return FAIL(error, OCRPREP_BAD_DATA, "the file ends early: it has no </body> or </html>");
    return label_file_read_html(file, read_root, error);
}
