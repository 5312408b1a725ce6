#include "codecs/pdf/contents.h"

#include <math.h>

#include "codecs/format.h"
#include "codecs/pdf/helpers.h"

#define LISTING_LIMIT ((size_t)1 << 30)
#define LONGEST_SIDE 1e9 /* points; keeps sizes in pixels within 64 bits */
/* Testing each glyph against more pictures than this would take long. A scan in strips has far fewer. */
#define MOST_COVERS 1000

/* poppler has read a stranger's file, so nothing that it sends is trusted. */
static bool is_sound(const pdf_contents *contents, size_t byte_count)
{
    for (size_t i = 0; i < contents->picture_count; i++) {
        const pdf_picture *picture = &contents->pictures[i];
        if ((size_t)picture->jpeg_at + picture->jpeg_size > byte_count ||
            picture->glyphs_before > contents->glyph_count)
            return false;
    }
    for (size_t i = 0; i < contents->glyph_count; i++) {
        const pdf_glyph *glyph = &contents->glyphs[i];
        if (MAX(MAX(glyph->text, glyph->name), MAX(glyph->actual_text, glyph->font)) > byte_count)
            return false;
    }
    return true;
}

static bool parse(pdf_contents *contents)
{
    pdf_listing head;
    const buffer *storage = &contents->storage;
    if (storage->size < sizeof head)
        return false;
    memcpy(&head, storage->data, sizeof head);
    size_t glyphs_at = sizeof head + head.picture_count * sizeof(pdf_picture);
    size_t bytes_at = glyphs_at + head.glyph_count * sizeof(pdf_glyph);
    if (bytes_at > storage->size)
        return false;
    *contents = (pdf_contents){
        .width = head.width,
        .height = head.height,
        .pictures = (const pdf_picture *)(storage->data + sizeof head),
        .glyphs = (pdf_glyph *)(storage->data + glyphs_at),
        .picture_count = head.picture_count,
        .glyph_count = head.glyph_count,
        .bytes = storage->data + bytes_at,
        .storage = *storage,
    };
    return is_sound(contents, storage->size - bytes_at);
}

/* Some OCR programs draw their text in the ordinary way, and then lay the scan over it. */
static void hide_covered_glyphs(pdf_contents *contents)
{
    for (size_t i = 0, covers = 0; i < contents->picture_count && covers < MOST_COVERS; i++) {
        const pdf_picture *cover = &contents->pictures[i];
        if (!(cover->flags & PDF_PICTURE_OPAQUE))
            continue;
        covers++;
        for (pdf_glyph *glyph = contents->glyphs; glyph < contents->glyphs + cover->glyphs_before; glyph++) {
            float x = glyph->x + glyph->along[0] * glyph->advance / 2 + glyph->up[0] / 4;
            float y = glyph->y + glyph->along[1] * glyph->advance / 2 + glyph->up[1] / 4;
            if (x > cover->left && x < cover->right && y > cover->top && y < cover->bottom)
                glyph->flags |= PDF_GLYPH_INVISIBLE;
        }
    }
}

ocrprep_status pdf_list_page(const ocrprep_document *document, int page, enum pdf_question question,
                             pdf_contents *contents, ocrprep_error *error)
{
    pdf_answer answer;
    ocrprep_status status =
        pdf_ask(document->state, (pdf_request){.question = question, .page = page}, LISTING_LIMIT, &answer, error);
    *contents = (pdf_contents){.storage = answer.bytes};
    TRY(status);
    if (!parse(contents))
        return FAIL_DAMAGED(error, "PDF", "poppler's list of the page's contents makes no sense");
    if (!(fmin(contents->width, contents->height) > 0 && contents->width + contents->height < LONGEST_SIDE))
        return FAIL_DAMAGED(error, "PDF", "the page is missing, or has no size");
    hide_covered_glyphs(contents);
    return OCRPREP_OK;
}
