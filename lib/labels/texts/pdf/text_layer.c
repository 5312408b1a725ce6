#include "labels/texts/pdf/text_layer.h"

#include <stdlib.h>

#include "core/memory.h"
#include "labels/texts/pdf/font_check.h"

/* The boxes hold the glyphs' outlines, so ink stands outside them only by its blur. */
#define OVERHANG 0.04F

typedef struct text_layer {
    ocrprep_view image;
    builtin *networks;
    bool with_words;
    pdf_letters letters;
    struct {
        pdf_line *items;
        size_t count, capacity;
    } lines;
} text_layer;

static ocrprep_status add_line(void *context, const placed_word *words, size_t count, ocrprep_region *region,
                               ocrprep_error *error)
{
    text_layer *layer = context;
    pdf_line *line = LIST_ADD(&layer->lines);
    if (!line)
        return FAIL_MEMORY(error);
    line->region = region;
    return pdf_line_make(line, layer->image, &layer->letters, words, count, error);
}

static ocrprep_status label_regions(text_layer *layer, ocrprep_page *page, ocrprep_error *error)
{
    const pdf_letters *letters = &layer->letters;
    if (letters->word_count == 0)
        return page_give_doubt(page, "no text layer", error);
    TRY(pair_words(layer->image,
                   &(page_words){letters->word_boxes, letters->word_count, OVERHANG, add_line, layer, true}, page,
                   error));
    TRY(check_fonts(layer->networks, layer->image, layer->lines.items, layer->lines.count, error));
    letter_counts counts = {0};
    for (size_t i = 0; i < letters->count; i++)
        bidi_count(&counts, buffer_text(&letters->items[i].text));
    for (size_t i = 0; i < layer->lines.count; i++)
        TRY(pdf_line_finish(&layer->lines.items[i], counts, layer->with_words, error));
    return OCRPREP_OK;
}

ocrprep_status text_layer_apply(builtin *networks, bool with_words, const ocrprep_document *document,
                                const page_facts *facts, ocrprep_view image, ocrprep_page *page, ocrprep_error *error)
{
    if (!document_is_pdf(document))
        return page_give_doubt(page, "not a PDF", error);
    pdf_contents contents;
    text_layer layer = {image, networks, with_words};
    ocrprep_status status = pdf_list_page(document, page->number, PDF_GLYPHS, &contents, error);
    if (status == OCRPREP_OK)
        status = pdf_letters_make(&contents, (float)facts->pixels_per_point, &layer.letters, error);
    else
        error_prefix(error, "its text layer");
    buffer_free(&contents.storage);
    if (status == OCRPREP_OK)
        status = label_regions(&layer, page, error);
    for (size_t i = 0; i < layer.lines.count; i++)
        free(layer.lines.items[i].items);
    free(layer.lines.items);
    pdf_letters_free(&layer.letters);
    return status;
}
