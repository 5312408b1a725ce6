#include "codecs/pdf/scan.h"

#include <math.h>

#include "settings/input.h"

/* The share of the page that pictures must cover together. Scanners may store a page in strips, or as a coarse
 * background under a sharp mask of the ink. */
#define SCAN_COVER 0.6
/* Below this a picture is a tint or a gradient. */
#define LEAST_SCAN_DPI 30
/* Below this, a picture under visible text is likely a slide's backdrop. */
#define LEAST_DPI_UNDER_TEXT 145
/* A sharp picture on part of a page raises the whole page's resolution, but only so far. */
#define MOST_DPI_FOR_A_PART 600

static pdf_scan weigh_pictures(const pdf_contents *page)
{
    pdf_scan scan = {0};
    double cover = 0;
    for (const pdf_picture *picture = page->pictures; picture < page->pictures + page->picture_count; picture++) {
        /* A page's size is stored to a few digits, so that 300 dpi comes out as 299.998. */
        double x_dpi = round(72.0 * picture->width / picture->across);
        double y_dpi = round(72.0 * picture->height / picture->down);
        if (!isfinite(x_dpi + y_dpi) || fmin(x_dpi, y_dpi) < LEAST_SCAN_DPI)
            continue;
        double share = (double)picture->across * picture->down / (page->width * page->height);
        cover += picture->flags & PDF_PICTURE_IS_MASK ? 0 : share;
        if (share >= PDF_LARGE_PICTURE && fmax(x_dpi, y_dpi) > scan.dpi)
            scan = (pdf_scan){false, fmax(x_dpi, y_dpi), picture->width, picture->height};
    }
    scan.found = cover >= SCAN_COVER;
    return scan;
}

static bool has_visible_text(const pdf_contents *page)
{
    for (size_t i = 0; i < page->glyph_count; i++)
        if (!(page->glyphs[i].flags & PDF_GLYPH_INVISIBLE))
            return true;
    return false;
}

pdf_scan pdf_find_scan(const pdf_contents *page)
{
    pdf_scan scan = weigh_pictures(page);
    if (scan.found && scan.dpi >= LEAST_DPI_UNDER_TEXT)
        return scan;
    /* A coarse scan, or a small one such as a receipt on a letter-sized page, counts only where no text is to be seen.
     */
    if (!scan.found)
        scan.dpi = scan.dpi > PDF_DEFAULT_DPI ? fmin(scan.dpi, MOST_DPI_FOR_A_PART) : 0;
    if (has_visible_text(page))
        scan.dpi = 0;
    return scan;
}
