/* Joins the pieces of each word. The network cuts a word where its letters stand wide, as they do in a monospaced
 * font; the spaces are wider still. */
#include "detect/passes/passes.h"

#include <math.h>

#include "detect/layout/join.h"

/* In text heights. */
#define NARROW_SPACE 0.4f /* assumed where a row shows too few */
#define WIDEST_WORD_SPACE 1.4f
#define WIDEST_LETTER_GAP 0.5f

#define SPACE_SHARE 0.55f /* of its row's usual space, below which a gap is inside a word */
#define BODY 0.3f         /* of a box, above and below its middle: short of any ruled line along it */
#define NEARBY_GAPS 3     /* gaps */

/* The median of the spaces near this gap, in pixels. */
static float usual_space(const piece_rows *job, size_t at, float height)
{
    float spaces[2 * NEARBY_GAPS];
    size_t count = 0;
    for (int forwards = 0; forwards < 2; forwards++) {
        size_t other = at;
        for (int steps = 0; steps < NEARBY_GAPS; steps++) {
            other = forwards ? job->gaps[other].next : job->gaps[other].previous;
            if (other == NO_PIECE || job->gaps[other].next == NO_PIECE ||
                job->gaps[other].width > WIDEST_WORD_SPACE * height)
                break;
            size_t place = count++;
            for (; place > 0 && spaces[place - 1] > job->gaps[other].width; place--)
                spaces[place] = spaces[place - 1];
            spaces[place] = job->gaps[other].width;
        }
    }
    return count >= 2 ? spaces[(count - 1) / 2] : NARROW_SPACE * height;
}

static bool is_bare(ocrprep_view page, const text_box *piece, float u)
{
    int body = (int)(BODY * piece->box.height);
    for (int v = -body; v <= body; v++)
        if (is_ink(piece->tones, page_grey(page, box_to_page(&piece->box, u, v))))
            return false;
    return true;
}

/* The widest bare ground, in pixels, about the gap after the piece. A stub of underline, or a letter that both boxes
 * have taken, may hide a space from them. */
static float widest_opening(ocrprep_view page, const text_box *piece, float width)
{
    float from = piece->box.length / 2 + fminf(width, 0) - piece->height / 2;
    int widest = 0;
    for (int step = 0, bare = 0; step < fabsf(width) + piece->height; step++) {
        bare = is_bare(page, piece, from + step) ? bare + 1 : 0;
        widest = MAX(widest, bare);
    }
    return (float)widest;
}

static bool word_goes_on(const piece_rows *job, size_t at)
{
    const gap *own = &job->gaps[at];
    const text_box *piece = &job->page->boxes.items[at], *next = &job->page->boxes.items[own->next];
    float height = fmaxf(piece->height, next->height);
    float widest = fminf(WIDEST_LETTER_GAP * height, SPACE_SHARE * usual_space(job, at, height));
    return piece->is_clean && next->is_clean && own->width < widest &&
           widest_opening(job->page->pixels, piece, own->width) < widest;
}

static ocrprep_status decide_gaps(const piece_rows *job, ocrprep_error *error)
{
    (void)error;
    for (size_t i = 0; i < job->page->boxes.count; i++)
        job->gaps[i].joins = job->gaps[i].next != NO_PIECE && word_goes_on(job, i);
    return OCRPREP_OK;
}

ocrprep_status join_letters(text_page *page, ocrprep_error *error)
{
    return join_pieces(page, decide_gaps, error);
}
