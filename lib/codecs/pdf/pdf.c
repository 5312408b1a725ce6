/* PDF, which poppler draws in a helper program. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "codecs/pdf/helpers.h"
#include "codecs/pdf/jpeg_check.h"
#include "codecs/pdf/scan.h"

typedef struct rendering {
    double width, height; /* in pixels */
    double x_dpi, y_dpi;
} rendering;

/* poppler rebuilds what it can of a cut-off file, and renders the missing pages blank. Padding may follow the end mark,
 * but an object after it is the start of a further section, which has lost its own. */
static ocrprep_status check_ending(const ocrprep_document *document, ocrprep_error *error)
{
    char tail[65536];
    size_t size = MIN(sizeof tail, document->size);
    if (pread(document->descriptor, tail, size, (off_t)(document->size - size)) < 0)
        return FAIL_ERRNO(error, "cannot read");
    for (size_t at = size; at-- > 0 && !BYTES_AT(tail, size, at, "0 obj");)
        if (BYTES_AT(tail, size, at, "%%EOF"))
            return OCRPREP_OK;
    return FAIL_CUT_OFF(error, "PDF");
}

static ocrprep_status open_pdf(ocrprep_document *document, ocrprep_error *error)
{
    pdf_helpers *helpers = document->state;
    *helpers = (pdf_helpers){document->descriptor, document->settings.pdf_timeout, PTHREAD_MUTEX_INITIALIZER};
    TRY(check_ending(document, error));
    int32_t count = 0;
    pdf_answer answer;
    pdf_request request = {.question = PDF_COUNT, .page = document->settings.max_pages};
    ocrprep_status status = pdf_ask(helpers, request, sizeof count, &answer, error);
    memcpy(&count, buffer_text(&answer.bytes), answer.bytes.size);
    buffer_free(&answer.bytes);
    TRY(status);
    if (answer.fault[0])
        snprintf(document->warning, sizeof document->warning, "the file may be damaged: poppler says %s", answer.fault);
    return document_set_page_count(document, count, error);
}

/* Rounded up, unless the side is only a rounding error above a whole number. */
static double side_in_pixels(double points, double dpi)
{
    return ceil(points * dpi / 72 * (1 - 1e-5));
}

/* poppler spreads a picture over every pixel that it touches, so at exactly its own resolution it becomes one pixel
 * larger, and blurred. A tenth of a pixel short of that, its pixels are copied unchanged. */
static double dpi_for_exact_side(double points, double pixels)
{
    return (pixels - 0.1) * 72 / points;
}

static rendering plan_rendering(const pdf_contents *page, pdf_scan scan, double asked_dpi)
{
    double dpi = asked_dpi > 0 ? asked_dpi : scan.dpi > 0 ? scan.dpi : PDF_DEFAULT_DPI;
    if (dpi == scan.dpi) {
        bool turned = (scan.width > scan.height) != (page->width > page->height);
        double width = turned ? scan.height : scan.width, height = turned ? scan.width : scan.height;
        double x_dpi = dpi_for_exact_side(page->width, width), y_dpi = dpi_for_exact_side(page->height, height);
        bool fills_page = fabs(x_dpi - dpi) < 1 && fabs(y_dpi - dpi) < 1;
        if (fills_page)
            return (rendering){width, height, x_dpi, y_dpi};
    }
    return (rendering){side_in_pixels(page->width, dpi), side_in_pixels(page->height, dpi), dpi, dpi};
}

static bool is_blank(const ocrprep_image *image)
{
    return memcmp(image->pixels, image->pixels + 3, image->stride * image->height - 3) == 0;
}

/* poppler draws what it can, so its complaints are the only sign of damage. Many are harmless. */
static ocrprep_status render(const ocrprep_document *document, int number, rendering plan, stored_page *page,
                             ocrprep_error *error)
{
    int width = page->facts.stored_width, height = page->facts.stored_height;
    size_t size = 3 * (size_t)width * height;
    pdf_request request = {0, PDF_RENDER, number, width, height, .x_dpi = plan.x_dpi, .y_dpi = plan.y_dpi};
    pdf_answer answer;
    ocrprep_status status = pdf_ask(document->state, request, size, &answer, error);
    if (status == OCRPREP_OK && answer.bytes.size != size)
        status = FAIL(error, OCRPREP_BAD_DATA, "poppler did not render the page at %d x %d%s%s", width, height,
                      answer.fault[0] ? ": " : "", answer.fault);
    if (status != OCRPREP_OK) {
        buffer_free(&answer.bytes);
        return status;
    }
    TRY(image_adopt((uint8_t *)answer.bytes.data, width, height, 3, &page->image, error));
    if (answer.fault[0] && is_blank(page->image))
        return FAIL(error, OCRPREP_BAD_DATA, "nothing of the page could be drawn: poppler says %s", answer.fault);
    if (answer.fault[0])
        page_add_warning(page, "part of the page may be missing: poppler says %s", answer.fault);
    return OCRPREP_OK;
}

static ocrprep_status read_listed(const ocrprep_document *document, int number, const pdf_contents *contents,
                                  stored_page *page, ocrprep_error *error)
{
    pdf_scan scan = pdf_find_scan(contents);
    rendering plan = plan_rendering(contents, scan, document->settings.dpi);
    page->facts.is_scan = scan.found;
    page->facts.pixels_per_point = (plan.x_dpi + plan.y_dpi) / 2 / 72;
    TRY(page_admit(document, page, (int64_t)fmin(plan.width, 1e15), (int64_t)fmin(plan.height, 1e15), error));
    if (page->header_only)
        return OCRPREP_OK;
    TRY(pdf_check_jpegs(document, contents, page, error));
    return render(document, number, plan, page, error);
}

static ocrprep_status read_pdf(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    pdf_contents contents;
    ocrprep_status status = pdf_list_page(document, index + 1, PDF_PICTURES, &contents, error);
    if (status == OCRPREP_OK)
        status = read_listed(document, index + 1, &contents, page, error);
    buffer_free(&contents.storage);
    return status;
}

static void close_pdf(void *state)
{
    pdf_helpers_end(state);
}

/* Readers allow other lines before the header, as a download or a mail program can leave. */
static bool is_pdf(const uint8_t *head, size_t size)
{
    const uint8_t *mark = memmem(head, size, "%PDF-", 5);
    return mark &&
           (mark == head || mark[-1] == '\n' || mark[-1] == '\r' || BYTES_AT(head, size, 0, "\xef\xbb\xbf%PDF-"));
}

const image_format pdf_format = {
    "PDF",
    ".pdf ",
    is_pdf,
    .seeks = true,
    .open = open_pdf,
    .read = read_pdf,
    .close = close_pdf,
    .state_size = sizeof(pdf_helpers),
};
