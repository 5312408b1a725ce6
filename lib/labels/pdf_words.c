#include "labels/pdf_words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "labels/utf8.h"
#include "labels/xml.h"

#define OUTPUT_LIMIT (256 << 20)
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

static ocrprep_status add_word(const xml_node *node, const page_facts *facts, ocrprep_page *words, ocrprep_error *error)
{
    double scale = facts->pixels_per_point;
    float left = scale * xml_number_or(node, "xMin", NAN), right = scale * xml_number_or(node, "xMax", NAN);
    float top = scale * xml_number_or(node, "yMin", NAN), bottom = scale * xml_number_or(node, "yMax", NAN);
    if (isnan(left + top + right + bottom) || !xml_text(node))
        return OCRPREP_OK;
    TRY(ocrprep_page_add(words, (const ocrprep_point[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}},
                         error));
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
