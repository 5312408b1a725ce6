#include "batch/read/pdf_work.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "codecs/format.h"
#include "codecs/pdf/contents.h"
#include "geometry/measure.h"

#define FEW_LETTERS 100 /* on a scan, are likely to be a stamp or a footer rather than its text */

static ocrprep_status list_letters(const pdf_contents *contents, polygon *letters, ocrprep_error *error)
{
    for (const pdf_glyph *glyph = contents->glyphs; glyph < contents->glyphs + contents->glyph_count; glyph++) {
        const char *text = contents->bytes + glyph->text;
        if ((glyph->flags & PDF_GLYPH_BLANK && !text[0]) || (text[0] && !text[strspn(text, " \t\r\n")]))
            continue;
        ocrprep_point middle = {glyph->x + glyph->along[0] * glyph->advance / 2 + glyph->up[0] / 3,
                                glyph->y + glyph->along[1] * glyph->advance / 2 + glyph->up[1] / 3};
        TRY(polygon_add(letters, middle, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status find_own_text(page_work *work, bool completes, pdf_work *made, ocrprep_error *error)
{
    ocrprep_document *document = work->source->document;
    ocrprep_page *page = work->output.page;
    pdf_contents contents = {0};
    ocrprep_status status = pdf_list_page(document, page->number, PDF_GLYPHS, &contents, error);
    if (status == OCRPREP_OK)
        status = list_letters(&contents, &made->own_letters, error);
    buffer_free(&contents.storage);
    TRY(status);
    size_t count = made->own_letters.count;
    made->is_left_alone = count > 0 && !completes;
    page_facts facts = {0};
    if (made->is_left_alone && count < FEW_LETTERS)
        TRY(document_probe(document, page->number, &facts, error));
    if (facts.is_scan)
        return page_warn(
            page, error,
            "left alone, though its text has only %zu letter%s (--complete-pdf reads the rest of this scan)", count,
            count == 1 ? "" : "s");
    return OCRPREP_OK;
}

ocrprep_status pdf_work_begin(page_work *work, bool completes, pdf_work **made, ocrprep_error *error)
{
    const input *source = work->source;
    *made = alloc_array(1, sizeof **made);
    if (!*made)
        return FAIL_MEMORY(error);
    **made = (pdf_work){
        .is_from_pdf = document_is_pdf(source->document), .descriptor = -1, .page_count = source->document->page_count};
    if (!(*made)->is_from_pdf)
        return OCRPREP_OK;
    /* The input is closed before its pages' turn comes. */
    if (work->output.page->number == source->pages.items[0] &&
        ((*made)->descriptor = fcntl(source->document->descriptor, F_DUPFD_CLOEXEC, 0)) < 0)
        return FAIL_ERRNO(error, "cannot keep it open");
    return find_own_text(work, completes, *made, error);
}

static ocrprep_status skip_known_lines(ocrprep_page *page, const polygon *letters, float scale, ocrprep_error *error)
{
    for (ocrprep_region *line = page->regions.items; line < page->regions.items + page->regions.count; line++)
        for (const ocrprep_point *at = letters->items; at < letters->items + letters->count && !line->skipped; at++)
            if (polygon_contains(line->points, 4, (ocrprep_point){scale * at->x, scale * at->y}))
                TRY(text_replace(&line->skipped, "the PDF has its text", error));
    return OCRPREP_OK;
}

ocrprep_status pdf_work_end(page_work *work, pdf_work *made, ocrprep_error *error)
{
    ocrprep_view image = work->output.image;
    made->page = (pdf_page){image.width, image.height, work->facts.dpi};
    if (made->is_from_pdf)
        TRY(skip_known_lines(work->output.page, &made->own_letters, (float)work->facts.pixels_per_point, error));
    else
        TRY(picture_make(work->source->document, work->output.page->number, &work->facts, image, &made->page.picture,
                         error));
    return text_layer_make(work->output.page, &made->page.text, error);
}

void pdf_work_free(pdf_work *made)
{
    if (!made)
        return;
    pdf_page_clear(&made->page);
    polygon_free(&made->own_letters);
    if (made->descriptor >= 0)
        close(made->descriptor);
    free(made);
}
