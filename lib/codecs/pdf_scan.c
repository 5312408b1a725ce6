#include "codecs/pdf_scan.h"

#include "core/text.h"

#include <stdlib.h>

/* Shares of the page: what pictures must cover together, and what one must cover to have a say in the resolution.
 * Scanners may store a page in strips, or as a coarse background under a sharp mask of the ink. */
#define SCAN_COVER 0.6
#define LARGE_PICTURE 0.04
/* Below this a picture is a tint or a gradient. */
#define LEAST_SCAN_DPI 30
/* Below this, a picture under text that is set in fonts is likely a slide's backdrop. */
#define LEAST_DPI_UNDER_TEXT 145

/* A sharp picture on part of a page raises the whole page's resolution, but only so far. */
#define MOST_DPI_FOR_A_PART 600

#define LISTING_LIMIT ((size_t)256 << 20)

/* Columns of `pdfimages -list`. The object's number takes one column or two, so the resolutions count from the end. */
enum { NUMBER = 1, TYPE, WIDTH, HEIGHT, ENCODING = 8 };
enum { X_DPI_FROM_END = 4, Y_DPI_FROM_END = 3, LEAST_COLUMNS = 15, MOST_COLUMNS = 16 };

typedef struct picture {
    double number, width, height, x_dpi, y_dpi;
    bool is_mask; /* of the picture listed before it */
    bool is_jpeg;
} picture;

static bool parse_picture(char *line, picture *found)
{
    char *words[MOST_COLUMNS];
    int count = 0;
    for (char *word; count < MOST_COLUMNS && (word = strtok_r(line, " ", &line));)
        words[count++] = word;
    if (count < LEAST_COLUMNS)
        return false;
    *found = (picture){.is_mask = strstr(words[TYPE], "mask"), .is_jpeg = strcmp(words[ENCODING], "jpeg") == 0};
    if (!text_to_real(words[count - X_DPI_FROM_END], &found->x_dpi) ||
        !text_to_real(words[count - Y_DPI_FROM_END], &found->y_dpi))
        found->x_dpi = found->y_dpi = 0;
    return text_to_real(words[NUMBER], &found->number) && text_to_real(words[WIDTH], &found->width) &&
           text_to_real(words[HEIGHT], &found->height);
}

static void note_large_picture(pdf_scan *scan, picture large)
{
    double dpi = MAX(large.x_dpi, large.y_dpi);
    if (dpi > scan->dpi) {
        scan->dpi = dpi;
        scan->width = (int)large.width;
        scan->height = (int)large.height;
    }
    if (large.is_jpeg && scan->jpeg_count < MOST_JPEGS_LISTED)
        scan->jpegs[scan->jpeg_count++] = (pdf_jpeg){(int)large.number, (int)large.width, (int)large.height};
}

static pdf_scan weigh_pictures(char *listing, double page_area)
{
    pdf_scan scan = {0};
    double cover = 0;
    for (char *line; (line = strsep(&listing, "\n"));) {
        picture found;
        if (!parse_picture(line, &found))
            continue;
        scan.picture_count++;
        scan.pixel_count += found.width * found.height;
        if (MIN(found.x_dpi, found.y_dpi) < LEAST_SCAN_DPI)
            continue;
        double share = (72 * found.width / found.x_dpi) * (72 * found.height / found.y_dpi) / page_area;
        cover += found.is_mask ? 0 : share;
        if (share >= LARGE_PICTURE)
            note_large_picture(&scan, found);
    }
    scan.found = cover >= SCAN_COVER;
    return scan;
}

static ocrprep_status has_fonts(const ocrprep_document *document, const char *number, bool *found, ocrprep_error *error)
{
    const char *const arguments[] = {"pdffonts", "-f", number, "-l", number, POPPLER_INPUT, NULL};
    buffer listing = {0};
    ocrprep_status status = document_run_poppler(document, arguments, LISTING_LIMIT, &listing, error);
    const char *heading_end = strstr(buffer_text(&listing), "-\n");
    *found = heading_end && heading_end[2];
    buffer_free(&listing);
    return status;
}

ocrprep_status pdf_find_scan(const ocrprep_document *document, const char *number, double area, pdf_scan *scan,
                             ocrprep_error *error)
{
    const char *const arguments[] = {"pdfimages", "-list", "-f", number, "-l", number, POPPLER_INPUT, NULL};
    buffer listing = {0};
    ocrprep_status status = document_run_poppler(document, arguments, LISTING_LIMIT, &listing, error);
    *scan = weigh_pictures(listing.data, area);
    buffer_free(&listing);
    TRY(status);
    if (scan->found && scan->dpi >= LEAST_DPI_UNDER_TEXT)
        return OCRPREP_OK;

    /* A coarse scan, or a small one such as a receipt on a letter-sized page, counts only where no text is set in
     * fonts. */
    if (!scan->found)
        scan->dpi = scan->dpi > PDF_DEFAULT_DPI ? MIN(scan->dpi, MOST_DPI_FOR_A_PART) : 0;
    bool typeset = false;
    if (scan->dpi > 0)
        TRY(has_fonts(document, number, &typeset, error));
    if (typeset)
        scan->dpi = 0;
    return OCRPREP_OK;
}
