/* Joins the pieces of each line, but not across a gutter or between a table's cells. */
#include "detect/passes/passes.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "detect/ink/box_ink.h"
#include "detect/layout/gap_survey.h"
#include "detect/layout/join.h"

/* In text heights. */
#define WORD_SPACE 0.8f   /* a narrower gap joins pieces that the network saw apart */
#define TIGHT_SPACE 0.55f /* the same, where other rows share the gap */
#define CELL_GAP 0.75f    /* a wider one parts pieces, if it repeats down the page */
#define WIDE_GAP 1.15f    /* a wider one parts pieces, unless the line's other spaces are as wide */
#define PROSE_SPACE 1.3f  /* the same, inside a paragraph */
#define LONG_LINE 18      /* from this length, a line that the network saw whole may have gaps twice as wide */
#define NARROW_GUTTER (PIECE_GAP * 0.9f)
#define TEXT_BREAK 3        /* a gap at which running text ends */
#define LETTER_SPACING 2.9f /* the widest in a letter-spaced heading */
#define LOOSE_END 0.17f     /* by which a box that was not fitted to its ink reaches beyond it */
#define LETTER_WIDTH 1.3f

/* The least widths of nearby gaps, as shares of a gap's own, at which they count as alike; and the most. */
#define EVEN_SPACES 0.8f
#define LETTER_SPACES 0.35f
#define WIDER_SPACES 1.25f

/* Counts. */
#define MANY_SPACES 3
#define NEARBY_GAPS 4
#define MOST_PIECES 64

typedef struct gap_facts {
    gap_survey around;
    bool justified; /* as wide as its line's other spaces, so that any rows that share it do so by chance */
} gap_facts;

typedef struct line_gaps {
    const text_page *page;
    const gap *gaps;
    gap_facts *facts; /* by box, like `gaps` */
} line_gaps;

static const text_box *piece_at(const line_gaps *job, size_t at)
{
    return &job->page->boxes.items[at];
}

static bool is_repeated(const gap_survey *own)
{
    /* In running text, one edge of a space may line up with others by chance. */
    return own->covered ? own->walled : own->aligned >= MANY_ROWS;
}

/* The length of the row from this piece up to the next repeated gap, in one direction. */
static float reach_from(const line_gaps *job, size_t at, bool forwards)
{
    float enough = 2 * COLUMN_WIDTH * piece_at(job, at)->height, length = 0;
    for (int steps = 0; at != NO_PIECE && length < enough && steps < MOST_PIECES; steps++) {
        length += piece_at(job, at)->box.length;
        size_t beyond = forwards ? job->gaps[at].next : job->gaps[at].previous;
        if (beyond == NO_PIECE)
            break;
        const gap *between = &job->gaps[forwards ? at : beyond];
        const gap_facts *facts = &job->facts[forwards ? at : beyond];
        if ((facts->around.walled && !facts->justified) || between->width > TEXT_BREAK * piece_at(job, at)->height)
            break;
        length += between->width;
        at = beyond;
    }
    return length;
}

static bool is_letter(const text_box *piece)
{
    return piece->is_clean && piece->box.length < LETTER_WIDTH * piece->box.height;
}

/* Counts the nearby gaps of its row that are about as wide as this one: those in running text or, with `letters`,
 * those between single letters. */
static int count_alike(const line_gaps *job, size_t at, float least, bool letters)
{
    int alike = 0;
    for (int forwards = 0; forwards < 2; forwards++) {
        size_t other = at;
        for (int steps = 0; steps < NEARBY_GAPS; steps++) {
            other = forwards ? job->gaps[other].next : job->gaps[other].previous;
            if (other == NO_PIECE || job->gaps[other].next == NO_PIECE)
                break;
            const gap *there = &job->gaps[other];
            if (letters && !(is_letter(piece_at(job, other)) && is_letter(piece_at(job, there->next))))
                break;
            float share = there->width / job->gaps[at].width;
            alike += share > least && share < WIDER_SPACES &&
                     (!letters || there->width < LETTER_SPACING * piece_at(job, other)->height) &&
                     !is_repeated(&job->facts[other].around) && (letters || job->facts[other].around.covered);
        }
    }
    return alike;
}

/* Running text on its left tells a gutter from the gap after a list's numbers. If many rows share both of its edges,
 * that is enough. */
static bool is_gutter(const line_gaps *job, size_t at, float height)
{
    const gap_survey *own = &job->facts[at].around;
    if (!is_repeated(own) || reach_from(job, at, false) < COLUMN_WIDTH * height)
        return false;
    return (own->walled && own->aligned >= 2 * MANY_ROWS) ||
           reach_from(job, job->gaps[at].next, true) >= COLUMN_WIDTH * height;
}

/* In a line of this length that the network saw whole. In running text, and most of all in handwriting, a space may be
 * much wider than in a form. */
static float widest_space(const gap_survey *around, float length)
{
    if (around->parts_cells)
        return WIDE_GAP;
    return length > LONG_LINE ? 2 * WIDE_GAP : around->covered && around->aligned == 0 ? PROSE_SPACE : WIDE_GAP;
}

static bool line_goes_on(const line_gaps *job, size_t at)
{
    const gap *own = &job->gaps[at];
    const gap_survey *around = &job->facts[at].around;
    const text_box *piece = piece_at(job, at), *next = piece_at(job, own->next);
    float height = fmaxf(piece->height, next->height), width = own->width / height;
    if (width > NARROW_GUTTER && is_gutter(job, at, height))
        return false;
    bool justified = job->facts[at].justified && !around->parts_cells;
    if (justified && !is_letter(piece) && !is_letter(next))
        return true;
    bool between_letters = is_letter(piece) && is_letter(next);
    bool seen_as_one = piece->cut_from != 0 && piece->cut_from == next->cut_from;
    float length = (reach_from(job, at, false) + reach_from(job, own->next, true)) / height;
    /* A few spaces of running text line up by chance. So inside a paragraph, that does not overrule the network. */
    bool is_chance = seen_as_one && length > PROSE_WIDTH && around->covered && !around->parts_cells;
    /* So do the spaces of a monospaced font, which are as narrow as any between cells. */
    int least_rows = width < WORD_SPACE ? MANY_ROWS : between_letters ? 1 : FEW_ROWS;
    if (around->aligned >= least_rows && width > CELL_GAP && !is_chance)
        return false;
    width += LOOSE_END * (!piece->is_clean + !next->is_clean);
    float widest = around->aligned < least_rows ? WORD_SPACE : TIGHT_SPACE;
    if (seen_as_one)
        widest = widest_space(around, length);
    return width < widest || justified || (between_letters && count_alike(job, at, LETTER_SPACES, true) >= MANY_SPACES);
}

static ocrprep_status decide_gaps(const piece_rows *rows, ocrprep_error *error)
{
    size_t count = rows->page->boxes.count;
    const line_gaps job = {rows->page, rows->gaps, alloc_zeroed(count, sizeof *job.facts)};
    if (!job.facts)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        if (job.gaps[i].next != NO_PIECE && job.gaps[i].width > 0)
            job.facts[i].around = survey_gap(rows, i);
    for (size_t i = 0; i < count; i++) {
        const gap *own = &job.gaps[i];
        bool may_be_space =
            own->next != NO_PIECE && own->width > 0 && own->width < WIDEST_SPACE * piece_at(&job, i)->height;
        job.facts[i].justified = may_be_space && count_alike(&job, i, EVEN_SPACES, false) >= MANY_SPACES;
    }
    for (size_t i = 0; i < count; i++)
        rows->gaps[i].joins = job.gaps[i].next != NO_PIECE && line_goes_on(&job, i);
    free(job.facts);
    return OCRPREP_OK;
}

ocrprep_status join_by_gaps(text_page *page, ocrprep_error *error)
{
    return join_pieces(page, decide_gaps, error);
}
