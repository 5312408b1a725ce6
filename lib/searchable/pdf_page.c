#include "searchable/pdf_page.h"

#include <math.h>
#include <stdio.h>

#include "core/memory.h"

#define ASSUMED_DPI 300
#define LEAST_SIDE 3.0 /* points; PDF's limits for a page */
#define MOST_SIDE 14400.0

typedef struct page_box {
    double left, bottom, right, top;
} page_box;

/* From the displayed page's pixels to the PDF's own space, in which the page is turned clockwise to be displayed. */
static void add_page_matrix(buffer *out, const pdf_page *page, page_box box, int quarters)
{
    const double corners[4][2] = {
        {box.left, box.top}, {box.left, box.bottom}, {box.right, box.bottom}, {box.right, box.top}};
    const double *origin = corners[quarters], *down = corners[(quarters + 1) % 4], *right = corners[(quarters + 3) % 4];
    const double matrix[] = {(right[0] - origin[0]) / page->width,
                             (right[1] - origin[1]) / page->width,
                             (down[0] - origin[0]) / page->height,
                             (down[1] - origin[1]) / page->height,
                             origin[0],
                             origin[1]};
    pdf_add_matrix(out, matrix, "cm");
}

static ocrprep_status add_fonts(pdf_draft *draft, qpdf_oh resources, uint32_t planes, ocrprep_error *error)
{
    for (int plane = 0; plane < FONT_PLANES; plane++) {
        if (!(planes >> plane & 1))
            continue;
        if (!draft->fonts[plane])
            TRY(font_add(draft->pdf, plane, &draft->fonts[plane], error));
        char name[32];
        snprintf(name, sizeof name, FONT_NAME, plane);
        libqpdf.qpdf_oh_replace_key(draft->pdf, pdf_dictionary_at(draft->pdf, resources, "/Font"), name,
                                    draft->fonts[plane]);
    }
    return OCRPREP_OK;
}

/* Our commands come first, where no state that the page's own leave behind can move them. */
static ocrprep_status draw(pdf_draft *draft, const pdf_page *page, qpdf_oh target, page_box box, int quarters,
                           ocrprep_error *error)
{
    qpdf_data pdf = draft->pdf;
    qpdf_oh resources = pdf_dictionary_at(pdf, target, "/Resources");
    TRY(add_fonts(draft, resources, page->text.planes, error));
    buffer commands = {0};
    buffer_add_text(&commands, "q\n");
    add_page_matrix(&commands, page, box, quarters);
    if (page->picture.bytes.size > 0) {
        qpdf_oh picture = pdf_new_stream(pdf, page->picture.dictionary.data, &page->picture.bytes);
        libqpdf.qpdf_oh_replace_key(pdf, pdf_dictionary_at(pdf, resources, "/XObject"), "/Scan", picture);
        buffer_add_text(&commands, "q\n");
        pdf_add_matrix(&commands, page->picture.placing, "cm /Scan Do Q");
    }
    buffer_add_text(&commands, buffer_text(&page->text.commands));
    buffer_add_text(&commands, "Q\n");

    qpdf_oh contents = libqpdf.qpdf_oh_new_array(pdf), own = libqpdf.qpdf_oh_get_key(pdf, target, "/Contents");
    libqpdf.qpdf_oh_append_item(pdf, contents, pdf_new_stream(pdf, "<< >>", &commands));
    if (libqpdf.qpdf_oh_is_stream(pdf, own))
        libqpdf.qpdf_oh_append_item(pdf, contents, own);
    for (int i = 0; libqpdf.qpdf_oh_is_array(pdf, own) && i < libqpdf.qpdf_oh_get_array_n_items(pdf, own); i++)
        libqpdf.qpdf_oh_append_item(pdf, contents, libqpdf.qpdf_oh_get_array_item(pdf, own, i));
    libqpdf.qpdf_oh_replace_key(pdf, target, "/Contents", contents);
    ocrprep_status status = commands.failed ? FAIL_MEMORY(error) : pdf_status(pdf, error);
    buffer_free(&commands);
    return status;
}

ocrprep_status pdf_page_append(pdf_draft *draft, const pdf_page *page, ocrprep_error *error)
{
    double points = fmax(72 / (page->dpi > 0 ? page->dpi : ASSUMED_DPI), LEAST_SIDE / MIN(page->width, page->height));
    points = fmin(points, MOST_SIDE / MAX(page->width, page->height));
    page_box box = {0, 0, page->width * points, page->height * points};
    buffer text = {0};
    buffer_add_text(&text, "<< /Type /Page /MediaBox [0 0 ");
    buffer_add_number(&text, box.right, 4);
    buffer_add_char(&text, ' ');
    buffer_add_number(&text, box.top, 4);
    buffer_add_text(&text, "] >>");
    qpdf_oh target = text.failed ? 0 : libqpdf.qpdf_oh_parse(draft->pdf, text.data);
    buffer_free(&text);
    if (!target)
        return FAIL_MEMORY(error);
    TRY(draw(draft, page, target, box, 0, error));
    libqpdf.qpdf_add_page(draft->pdf, draft->pdf, target, QPDF_FALSE);
    return pdf_status(draft->pdf, error);
}

static double number_or_zero(qpdf_data pdf, qpdf_oh value)
{
    return libqpdf.qpdf_oh_is_number(pdf, value) ? libqpdf.qpdf_oh_get_numeric_value(pdf, value) : 0;
}

static page_box box_at(qpdf_data pdf, qpdf_oh target, const char *key, page_box absent)
{
    qpdf_oh numbers = libqpdf.qpdf_oh_get_key(pdf, target, key);
    if (!libqpdf.qpdf_oh_is_array(pdf, numbers) || libqpdf.qpdf_oh_get_array_n_items(pdf, numbers) != 4)
        return absent;
    double v[4];
    for (int i = 0; i < 4; i++)
        v[i] = number_or_zero(pdf, libqpdf.qpdf_oh_get_array_item(pdf, numbers, i));
    if (v[0] == v[2] || v[1] == v[3])
        return absent;
    return (page_box){fmin(v[0], v[2]), fmin(v[1], v[3]), fmax(v[0], v[2]), fmax(v[1], v[3])};
}

/* The pixels are those that poppler drew: of the crop box, within the media box, which is US Letter if there is none.
 */
ocrprep_status pdf_page_overlay(pdf_draft *draft, const pdf_page *page, int index, ocrprep_error *error)
{
    qpdf_data pdf = draft->pdf;
    qpdf_oh target = libqpdf.qpdf_get_page_n(pdf, index);
    TRY(pdf_status(pdf, error));
    page_box media = box_at(pdf, target, "/MediaBox", (page_box){0, 0, 612, 792}),
             crop = box_at(pdf, target, "/CropBox", media);
    page_box shown = {fmax(media.left, crop.left), fmax(media.bottom, crop.bottom), fmin(media.right, crop.right),
                      fmin(media.top, crop.top)};
    int degrees = (int)fmod(number_or_zero(pdf, libqpdf.qpdf_oh_get_key(pdf, target, "/Rotate")), 360);
    return draw(draft, page, target, shown, (degrees + 360) / 90 % 4, error);
}

void pdf_page_clear(pdf_page *page)
{
    buffer_free(&page->text.commands);
    picture_clear(&page->picture);
}
