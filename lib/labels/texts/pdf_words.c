#include "labels/texts/pdf_words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "core/utf8.h"
#include "geometry/measure.h"
#include "labels/syntax/xml.h"

#define OUTPUT_LIMIT (256 << 20)
/* An OCR layer's font has no shapes, and its boxes may end at the baseline. They grow by these shares of their height.
 */
#define HIDDEN_ASCENT 0.15F
#define HIDDEN_DESCENT 0.3F
#define FIRST_LIGATURE 0xFB00
#define LAST_LIGATURE 0xFB06

/* A font with no map to Unicode gives control codes, private codes or U+FFFD. */
static const char *find_doubt(const char *text)
{
    if (utf8_has_right_to_left(text))
        return "right-to-left text"; /* a PDF holds its letters in the order in which they are drawn */
    while (*text) {
        int32_t character = utf8_next(&text);
        utf8proc_category_t category = utf8proc_category(character);
        if (character == 0xFFFD || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CO ||
            category == UTF8PROC_CATEGORY_CN)
            return "unknown character";
    }
    return NULL;
}

/* A ligature is the typesetter's choice of glyph, and a soft hyphen that is drawn is a hyphen. */
static void add_plain_letters(buffer *out, const char *text)
{
    static const char *const ligatures[] = {"ff", "fi", "fl", "ffi", "ffl", "\u017Ft", "st"};
    while (*text) {
        const char *start = text;
        int32_t character = utf8_next(&text);
        if (character >= FIRST_LIGATURE && character <= LAST_LIGATURE)
            buffer_add_text(out, ligatures[character - FIRST_LIGATURE]);
        else if (character == 0xAD)
            buffer_add_char(out, '-');
        else
            buffer_add(out, start, text - start);
    }
}

static bounds word_bounds(const xml_node *node)
{
    return (bounds){xml_number_or(node, "xMin", NAN), xml_number_or(node, "yMin", NAN),
                    xml_number_or(node, "xMax", NAN), xml_number_or(node, "yMax", NAN)};
}

/* Tesseract squeezes a word and the space after it into the word's width, so its box ends a letter early. */
static bounds widen_hidden_word(const xml_node *node, bounds box)
{
    size_t letters = utf8_length(xml_text(node));
    bounds next = word_bounds(xml_find(node, node->parent, "word"));
    float height = fminf(box.bottom - box.top, 2 * (box.right - box.left));
    float right = box.right + (box.right - box.left) / letters;
    if (next.left > box.left && next.top < box.bottom && next.bottom > box.top)
        right = fmaxf(fminf(right, next.left), box.right);
    return (bounds){box.left, box.top - HIDDEN_ASCENT * height, right, box.bottom + HIDDEN_DESCENT * height};
}

static ocrprep_status add_word(const xml_node *node, const page_facts *facts, ocrprep_page *words, ocrprep_error *error)
{
    bounds box = word_bounds(node);
    if (isnan(box.left + box.top + box.right + box.bottom) || !xml_text(node))
        return OCRPREP_OK;
    if (facts->is_scan)
        box = widen_hidden_word(node, box);
    float scale = facts->pixels_per_point;
    float left = scale * box.left, top = scale * box.top, right = scale * box.right, bottom = scale * box.bottom;
    const ocrprep_point corners[4] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
    TRY(ocrprep_page_add(words, corners, error));
    ocrprep_region *word = &words->regions.items[words->regions.count - 1];
    TRY(text_replace(&word->doubt, find_doubt(xml_text(node)), error));
    if (word->doubt)
        return OCRPREP_OK;
    buffer text = {0};
    add_plain_letters(&text, xml_text(node));
    word->text = text.data;
    TRY(buffer_status(&text, error));
    return text_replace(&word->text_origin, facts->is_scan ? ORIGIN_OCR_LAYER : ORIGIN_PDF, error);
}

/* pdftotext passes on whatever a font yields, which XML may forbid. */
static void replace_forbidden(char *text, size_t size)
{
    for (const char *next = text; next < text + size;) {
        char *start = text + (next - text);
        int32_t character = utf8_next(&next);
        if ((character < ' ' && character != '\n') || character == 0xFFFE || character == 0xFFFF)
            memset(start, 0x7F, next - start);
    }
}

ocrprep_status pdf_read_words(const ocrprep_document *document, const page_facts *facts, ocrprep_page *words,
                              ocrprep_error *error)
{
    char number[16];
    snprintf(number, sizeof number, "%d", words->number);
    const char *const arguments[] = {"pdftotext", "-bbox", "-cropbox", "-enc",        "UTF-8", "-f",
                                     number,      "-l",    number,     POPPLER_INPUT, "-",     NULL};
    buffer output = {0};
    xml_node *root = NULL;
    size_t line;
    ocrprep_status status = document_run_poppler(document, arguments, OUTPUT_LIMIT, &output, error);
    /* The head holds the PDF's own title and dates, which are not always escaped. */
    char *start = status == OCRPREP_OK && output.size ? memmem(output.data, output.size, "<doc>\n", 6) : NULL;
    char *end = start ? memmem(start, output.data + output.size - start, "</body>", 7) : NULL;
    if (end) {
        replace_forbidden(start, end - start);
        status = xml_parse(start, end - start, &root, &line, error);
    }
    for (const xml_node *node = root; status == OCRPREP_OK && (node = xml_find(node, root, "word"));)
        status = add_word(node, facts, words, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "its text layer");
    xml_free(root);
    buffer_free(&output);
    return status;
}
