/* PDF, through poppler's programs. They run as children, so a file that crashes or hangs them costs only its page. */
#include "codecs/pdf_jpeg.h"
#include "codecs/poppler.h"
#include "core/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Sizes are in points, of the crop box as displayed; 0 for a page that poppler cannot find. */
typedef struct pdf_page {
    double width, height;
    bool sideways;
} pdf_page;

typedef struct pdf_state {
    pdf_page *pages;
    child_result info; /* complaints about the whole file, which pdftoppm repeats for every page */
} pdf_state;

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

/* "Page    3 size:  612 x 792 pts (letter)", then "Page    3 rot:   90" */
static void parse_page_line(const char *line, pdf_page *pages, int count)
{
    char *rest;
    long number = strncmp(line, "Page ", 5) == 0 ? strtol(line + 5, &rest, 10) : 0;
    if (number < 1 || number > count)
        return;
    pdf_page *page = &pages[number - 1];
    if (strncmp(rest, " size:", 6) == 0) {
        page->width = text_scan_real(rest + 6, &rest);
        page->height = text_scan_real(rest + strspn(rest, " x"), &rest);
    } else if (strncmp(rest, " rot:", 5) == 0 && strtol(rest + 5, NULL, 10) % 180 != 0) {
        *page = (pdf_page){page->height, page->width, true};
    }
}

static ocrprep_status parse_info(ocrprep_document *document, buffer *info, ocrprep_error *error)
{
    /* The title and author come first and can hold anything, so only the last count is poppler's own. */
    size_t at = info->size;
    while (at > 0 && !BYTES_AT(info->data, info->size, at - 1, "\nPages:"))
        at--;
    if (at == 0)
        return FAIL_DAMAGED(error, "PDF", "pdfinfo gives no page count");
    char *rest = info->data + at + strlen("Pages:");
    TRY(document_set_page_count(document, strtoll(rest, NULL, 10), error));
    pdf_state *state = document->state;
    state->pages = alloc_zeroed(document->page_count, sizeof *state->pages);
    if (!state->pages)
        return FAIL_MEMORY(error);
    for (char *line; (line = strsep(&rest, "\n"));)
        parse_page_line(line, state->pages, document->page_count);
    return OCRPREP_OK;
}

static ocrprep_status open_pdf(ocrprep_document *document, ocrprep_error *error)
{
    TRY(check_ending(document, error));
    char last[16];
    snprintf(last, sizeof last, "%d", document->settings.max_pages);
    const char *const arguments[] = {"pdfinfo", "-f", "1", "-l", last, POPPLER_INPUT, NULL};
    size_t limit = ((size_t)16 << 20) + 200 * (size_t)document->settings.max_pages;
    buffer info = {0};
    pdf_state *state = document->state;
    ocrprep_status status = poppler_run(document, arguments, limit, &info, &state->info, error);
    if (status == OCRPREP_OK)
        status = parse_info(document, &info, error);
    buffer_free(&info);
    poppler_fault fault = poppler_first_fault(state->info.complaints, "");
    if (fault.text[0])
        snprintf(document->warning, sizeof document->warning, "the file may be damaged: pdfinfo says %s", fault.text);
    return status;
}

/* poppler rounds up. pdfinfo prints six digits, and the allowance keeps us from rounding further than poppler does. */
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

static rendering plan_rendering(pdf_page page, pdf_scan scan, double asked_dpi)
{
    double dpi = asked_dpi > 0 ? asked_dpi : scan.dpi > 0 ? scan.dpi : PDF_DEFAULT_DPI;
    if (dpi == scan.dpi) {
        bool turned = (scan.width > scan.height) != (page.width > page.height);
        double width = turned ? scan.height : scan.width, height = turned ? scan.width : scan.height;
        double x_dpi = dpi_for_exact_side(page.width, width), y_dpi = dpi_for_exact_side(page.height, height);
        /* pdfimages rounds resolutions to whole numbers. */
        bool fills_page = fabs(x_dpi - dpi) < 1 && fabs(y_dpi - dpi) < 1;
        if (fills_page && !page.sideways)
            return (rendering){width, height, x_dpi, y_dpi};
        /* pdftoppm sizes a sideways page with its two resolutions exchanged, so that gets only one. */
        if (fills_page)
            dpi = MIN(x_dpi, y_dpi);
    }
    return (rendering){side_in_pixels(page.width, dpi), side_in_pixels(page.height, dpi), dpi, dpi};
}

static ocrprep_status run_pdftoppm(const ocrprep_document *document, const char *number, rendering plan, buffer *ppm,
                                   child_result *result, ocrprep_error *error)
{
    enum { COUNT = 4 };
    const double values[COUNT] = {plan.x_dpi, plan.y_dpi, plan.width, plan.height};
    buffer texts[COUNT] = {0};
    ocrprep_status status = OCRPREP_OK;
    for (int i = 0; i < COUNT && status == OCRPREP_OK; i++) {
        buffer_add_number(&texts[i], values[i], 6);
        status = buffer_status(&texts[i], error);
    }
    const char *const arguments[] = {
        "pdftoppm", "-cropbox",    "-f", number,        "-l", number,        "-rx",         texts[0].data,
        "-ry",      texts[1].data, "-W", texts[2].data, "-H", texts[3].data, POPPLER_INPUT, NULL,
    };
    size_t limit = (size_t)(3 * plan.width * plan.height) + 100;
    if (status == OCRPREP_OK)
        status = poppler_run(document, arguments, limit, ppm, result, error);
    for (int i = 0; i < COUNT; i++)
        buffer_free(&texts[i]);
    return status;
}

/* Makes the PPM's own memory the page's image, if it is of the size that was asked for. */
static ocrprep_status adopt_ppm(buffer *ppm, stored_page *page, const char *complaint, ocrprep_error *error)
{
    int width = page->facts.stored_width, height = page->facts.stored_height;
    char header[64];
    size_t header_size = snprintf(header, sizeof header, "P6\n%d %d\n255\n", width, height);
    size_t size = 3 * (size_t)width * height;
    if (ppm->size != header_size + size || memcmp(ppm->data, header, header_size) != 0)
        return FAIL(error, OCRPREP_BAD_DATA, "pdftoppm did not render the page at %d x %d%s%s", width, height,
                    complaint[0] ? ": " : "", complaint);
    uint8_t *pixels = memmove(ppm->data, ppm->data + header_size, size);
    *ppm = (buffer){0};
    return image_adopt(pixels, width, height, 3, &page->image, error);
}

static bool is_blank(const ocrprep_image *image)
{
    return memcmp(image->pixels, image->pixels + 3, image->stride * image->height - 3) == 0;
}

/* poppler draws what it can and exits with 0, so its complaints are the only sign of damage. Many are harmless. */
static ocrprep_status render(const ocrprep_document *document, const char *number, rendering plan, stored_page *page,
                             ocrprep_error *error)
{
    buffer ppm = {0};
    child_result result = {0};
    ocrprep_status status = run_pdftoppm(document, number, plan, &ppm, &result, error);
    const pdf_state *state = document->state;
    poppler_fault fault = poppler_first_fault(result.complaints, state->info.complaints);
    if (status == OCRPREP_OK)
        status = adopt_ppm(&ppm, page, fault.text, error);
    buffer_free(&ppm);
    if (status != OCRPREP_OK || !fault.text[0])
        return status;
    if (is_blank(page->image))
        return FAIL(error, OCRPREP_BAD_DATA, "nothing of the page could be drawn: pdftoppm says %s", fault.text);
    page_add_warning(page, "part of the page may be missing: pdftoppm says %s", fault.text);
    return OCRPREP_OK;
}

static ocrprep_status read_pdf(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    const double longest = 1e9; /* points; keeps the sizes below within 64 bits */
    pdf_page box = ((const pdf_state *)document->state)->pages[index];
    if (!(box.width > 0 && box.width < longest && box.height > 0 && box.height < longest))
        return FAIL_DAMAGED(error, "PDF", "the page is missing, or has no size");
    char number[16];
    snprintf(number, sizeof number, "%d", index + 1);
    pdf_scan scan;
    TRY(pdf_find_scan(document, number, box.width * box.height, &scan, error));
    rendering plan = plan_rendering(box, scan, document->settings.dpi);
    page->facts.is_scan = scan.found;
    page->facts.pixels_per_point = (plan.x_dpi + plan.y_dpi) / 2 / 72;
    TRY(page_admit(document, page, (int64_t)plan.width, (int64_t)plan.height, error));
    if (page->header_only)
        return OCRPREP_OK;
    TRY(pdf_check_jpegs(document, number, &scan, page, error));
    return render(document, number, plan, page, error);
}

static void close_pdf(void *state)
{
    free(((pdf_state *)state)->pages);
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
    .state_size = sizeof(pdf_state),
};
