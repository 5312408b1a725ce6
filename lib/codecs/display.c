#include "codecs/display.h"

#include "codecs/transparency.h"
#include "core/page.h"
#include "image/orient.h"
#include "image/resize.h"
#include "kernels/image.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Pixels closer to square than this are left alone. A fine fax, at 204 x 196, is among them. */
#define SQUARE_ENOUGH 1.1
/* Past this, the resolution tags are more likely wrong than right. A standard fax is at 2.08. */
#define MOST_OBLONG 4.5

/* What each EXIF orientation does to the stored pixels: the mirrorings first, then the swap of x and y. */
static const struct turn {
    bool mirror_x, mirror_y, swap;
} turns[9] = {
    [2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false}, [5] = {false, false, true},
    [6] = {false, true, true},  [7] = {true, true, true},  [8] = {true, false, true},
};

void page_add_warning(stored_page *page, const char *format, ...)
{
    char *warning = page->facts.warning;
    size_t used = strlen(warning), room = sizeof page->facts.warning;
    if (used > 0)
        used += snprintf(warning + used, room - used, "; ");
    if (used >= room)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning + used, room - used, format, arguments);
    va_end(arguments);
}

ocrprep_status page_admit(const ocrprep_document *document, stored_page *page, int64_t width, int64_t height,
                          ocrprep_error *error)
{
    if (width < 1 || height < 1)
        return FAIL_DAMAGED(error, document->format->name, "the image has no pixels");

    double square_width = (double)width, square_height = (double)height, aspect = page->pixel_aspect;
    if (aspect > SQUARE_ENOUGH && aspect < MOST_OBLONG)
        square_height = round(square_height * aspect);
    else if (1 / aspect > SQUARE_ENOUGH && 1 / aspect < MOST_OBLONG)
        square_width = round(square_width / aspect);

    if (square_width * square_height > (double)document->settings.max_pixels)
        return FAIL(error, OCRPREP_TOO_LARGE,
                    "the image is %.0f x %.0f; the limit is %lld pixels (raise it with --max-pixels%s)", square_width,
                    square_height, (long long)document->settings.max_pixels,
                    document_is_pdf(document) ? ", or lower --dpi" : "");
    const int longest = INT_MAX / 8; /* so that a row of 16-bit RGBA has an int's worth of bytes */
    if (MAX(square_width, square_height) > longest)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the image is %.0f x %.0f; no side can be over %d pixels", square_width,
                    square_height, longest);

    page_facts *facts = &page->facts;
    bool swap = turns[facts->orientation].swap;
    facts->dpi *= square_width / (double)width;
    facts->stored_width = (int)width;
    facts->stored_height = (int)height;
    facts->width = (int)(swap ? square_height : square_width);
    facts->height = (int)(swap ? square_width : square_height);
    return OCRPREP_OK;
}

ocrprep_status page_allocate(stored_page *page, int channels, ocrprep_error *error)
{
    return ocrprep_image_new(page->facts.stored_width, page->facts.stored_height, channels, &page->image, error);
}

ocrprep_point stored_to_displayed(const page_facts *facts, ocrprep_point stored)
{
    struct turn turn = turns[facts->orientation];
    double x = turn.mirror_x ? facts->stored_width - (double)stored.x : stored.x;
    double y = turn.mirror_y ? facts->stored_height - (double)stored.y : stored.y;
    x = x * (turn.swap ? facts->height : facts->width) / facts->stored_width;
    y = y * (turn.swap ? facts->width : facts->height) / facts->stored_height;
    return turn.swap ? (ocrprep_point){(float)y, (float)x} : (ocrprep_point){(float)x, (float)y};
}

/* Pixels that are compared or moved at once. */
enum { RUN = 2048 };

static bool is_grey(const uint8_t *rgb, size_t count)
{
    uint8_t repeated[3 * RUN];
    for (size_t done = 0; done < count; done += RUN) {
        const int run = (int)MIN(RUN, count - done);
        image_kernels_in_use()->reorder((const int[]){0, 0, 0}, rgb + 3 * done, 3, run, repeated, 3);
        if (memcmp(rgb + 3 * done, repeated, 3 * (size_t)run) != 0)
            return false;
    }
    return true;
}

static void keep_first_channel_if_grey(ocrprep_image *image)
{
    const size_t count = (size_t)image->width * image->height;
    if (!is_grey(image->pixels, count))
        return;
    uint8_t grey[RUN];
    for (size_t done = 0; done < count; done += RUN) {
        const int run = (int)MIN(RUN, count - done);
        image_kernels_in_use()->reorder((const int[]){0}, image->pixels + 3 * done, 3, run, grey, 1);
        memcpy(image->pixels + done, grey, run);
    }
    image->channels = 1;
    image->stride = image->width;
}

/* Gives back the memory of channels that were dropped in place. */
static void shrink_to_fit(ocrprep_image *image)
{
    uint8_t *smaller = realloc(image->pixels, MAX(image->stride * image->height, 1));
    if (smaller)
        image->pixels = smaller;
}

static void replace_image(stored_page *page, ocrprep_image *image)
{
    ocrprep_image_free(page->image);
    page->image = image;
}

static ocrprep_status arrange(stored_page *page, ocrprep_error *error)
{
    const page_facts *facts = &page->facts;
    ocrprep_image *next;
    if (facts->orientation != ORIENT_KEEP) {
        TRY(image_reorient(ocrprep_image_view(page->image), (reorientation)facts->orientation, &next, error));
        replace_image(page, next);
    }
    ocrprep_view upright = ocrprep_image_view(page->image);
    if (upright.width != facts->width || upright.height != facts->height) {
        page_add_warning(page, "stretched from %d x %d to make its pixels square", upright.width, upright.height);
        TRY(image_resize(upright, facts->width, facts->height, FILTER_LINEAR, &next, error));
        replace_image(page, next);
    }
    return OCRPREP_OK;
}

void page_flatten(stored_page *page, page_background background)
{
    if (page->image->channels % 2)
        return;
    uint8_t shade = background_shade(page->image, background);
    if (background == BACKGROUND_AUTO && shade != 255)
        page_add_warning(page, "transparency was filled with %s, so that light content shows",
                         shade == 0 ? "black" : "grey");
    flatten(page->image, shade);
}

void image_swap_red_blue(ocrprep_image *image)
{
    uint8_t *end = image_row(image, image->height);
    for (uint8_t *pixel = image->pixels; image->channels >= 3 && pixel < end; pixel += image->channels) {
        uint8_t blue = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = blue;
    }
}

ocrprep_status record_take_facts(ocrprep_page *record, const page_facts *facts, ocrprep_error *error)
{
    record->width = facts->width;
    record->height = facts->height;
    return facts->warning[0] ? page_warn(record, error, "%s", facts->warning) : OCRPREP_OK;
}

ocrprep_status page_display(stored_page *page, page_background background, ocrprep_error *error)
{
    ocrprep_image *image = page->image;
    const page_facts *facts = &page->facts;
    if (image->width != facts->stored_width || image->height != facts->stored_height)
        return FAIL(error, OCRPREP_BAD_DATA, "the image is not of the size that its header gives");

    page_flatten(page, background);
    if (image->channels == 3)
        keep_first_channel_if_grey(image);
    shrink_to_fit(image);
    return arrange(page, error);
}
