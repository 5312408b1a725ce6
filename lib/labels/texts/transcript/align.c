/* Lines claim their best spans of the transcript, those with the most evidence first. A line is then sure only if
 * neither end of its span could as well be a word further on or back, and no other place would suit it as well. */
#include "labels/texts/transcript/align.h"

#include <limits.h>
#include <stdlib.h>

#include "core/memory.h"

#define FAR (INT_MAX / 4)
#define NOBODY SIZE_MAX

/* In the units of LETTER_COST. */
#define MID_WORD 3     /* for an end of a span that lies inside a word */
#define SHORT_LINE 16  /* a reading that weighs less may be like some words by chance */
#define RIVAL_MARGIN 3 /* by which other words must suit a line less */
#define LEFT_OVER 6    /* so little between two lines may be a part of either that was not read */
#define LENGTH_SLACK 3 /* by which a reading and its span may differ in weight, and by a share: */
#define LENGTH_SHARE 0.12
#define MOST_WRONG 0.5   /* of a reading's weight */
#define END_EVIDENCE 0.3 /* of a word's weight: how much worse a line must match with that word put in or left out */
#define SURE_SCORE 0.5

typedef struct alignment {
    const folded_text *text;
    aligned_line *lines;
    size_t count;
    size_t *owners; /* for each letter: the index of the line that has it, or NOBODY */
    int *column;
    size_t *firsts;
} alignment;

static bool is_between_words(const alignment *work, size_t place)
{
    return place == work->text->count || work->text->items[place].starts_word;
}

/* Of the letter after a place, or before it. */
static size_t owner_beside(const alignment *work, size_t place, bool after)
{
    return (after ? place < work->text->count : place > 0) ? work->owners[place - !after] : NOBODY;
}

static int weight_of(const aligned_line *line)
{
    return span_weight(&line->reading, (letter_span){0, line->reading.count});
}

static int edge_cost(const alignment *work, size_t index, size_t place, bool is_end)
{
    bool is_hyphenated = is_end ? work->lines[index].has_hyphen : index > 0 && work->lines[index - 1].has_hyphen;
    return is_between_words(work, place) || is_hyphenated ? 0 : MID_WORD;
}

/* How many ends of the span touch the spans of the lines before and after this one. */
static int ends_in_order(const alignment *work, size_t index, letter_span span)
{
    bool follows = index > 0 ? owner_beside(work, span.first, false) == index - 1 : span.first == 0;
    bool leads =
        index + 1 < work->count ? owner_beside(work, span.end, true) == index + 1 : span.end == work->text->count;
    return follows + leads;
}

static bool same_letters(const folded_text *text, letter_span a, letter_span b)
{
    size_t same = 0;
    while (a.first + same < a.end && b.first + same < b.end &&
           text->items[a.first + same].code == text->items[b.first + same].code)
        same++;
    return a.first + same == a.end && b.first + same == b.end;
}

typedef struct match {
    letter_span span;
    int cost;
} match;

/* The best span of letters that are free or the line's own. With `rival_of`, the best that lies apart from that one and
 * has other letters. Each end that continues the page's order is worth a sign. */
static match best_match(const alignment *work, size_t index, const letter_span *rival_of)
{
    const folded_text *reading = &work->lines[index].reading;
    match best = {.cost = FAR};
    int best_merit = FAR;
    for (size_t place = 0; place < work->text->count; place++) {
        bool is_free = work->owners[place] == NOBODY || work->owners[place] == index;
        bool is_fresh = place == 0 || (work->owners[place - 1] != NOBODY && work->owners[place - 1] != index);
        if (!is_free)
            continue;
        for (size_t i = 0, cost = edge_cost(work, index, place, false); i <= reading->count; i++) {
            if (is_fresh || (int)cost < work->column[i]) {
                work->column[i] = (int)cost;
                work->firsts[i] = place;
            }
            cost += i < reading->count ? reading->items[i].cost : 0;
        }
        match_letter(reading, &work->text->items[place], work->column, work->firsts);
        match here = {{work->firsts[reading->count], place + 1},
                      work->column[reading->count] + edge_cost(work, index, place + 1, true)};
        int merit = here.cost - SIGN_COST * ends_in_order(work, index, here.span);
        if (merit >= best_merit || (rival_of && ((here.span.first < rival_of->end && here.span.end > rival_of->first) ||
                                                 same_letters(work->text, here.span, *rival_of))))
            continue;
        best = here;
        best_merit = merit;
    }
    return best;
}

static void set_span(alignment *work, size_t index, letter_span span)
{
    aligned_line *line = &work->lines[index];
    for (size_t i = line->span.first; i < line->span.end; i++)
        work->owners[i] = work->owners[i] == index ? NOBODY : work->owners[i];
    line->span = span;
    for (size_t i = span.first; i < span.end; i++)
        work->owners[i] = index;
}

static void claim(alignment *work, size_t index)
{
    match best = best_match(work, index, NULL);
    int weight = weight_of(&work->lines[index]);
    set_span(work, index, weight > 0 && best.cost <= MOST_WRONG * weight ? best.span : (letter_span){0});
}

static int cost_with_edge(const alignment *work, size_t index, size_t place, bool is_end)
{
    const aligned_line *line = &work->lines[index];
    letter_span span = is_end ? (letter_span){line->span.first, place} : (letter_span){place, line->span.end};
    return span.first < span.end ? span_cost(&line->reading, work->text, span, work->column) : weight_of(line);
}

/* What it costs the line, and the one that it touches there, to move an end to the next gap between words; 0 if there
 * is none. `weight` is that of the letters passed. */
static int cost_of_move(const alignment *work, size_t index, bool is_end, int step, size_t *moved, int *weight)
{
    size_t place = is_end ? work->lines[index].span.end : work->lines[index].span.first,
           other = owner_beside(work, place, is_end);
    *moved = place;
    *weight = 0;
    if (place == (step > 0 ? work->text->count : 0))
        return 0;
    do
        *moved += step;
    while (!is_between_words(work, *moved));
    *weight = span_weight(work->text, (letter_span){MIN(place, *moved), MAX(place, *moved)});
    int cost = cost_with_edge(work, index, *moved, is_end) - cost_with_edge(work, index, place, is_end);
    return other == NOBODY
               ? cost
               : cost + cost_with_edge(work, other, *moved, !is_end) - cost_with_edge(work, other, place, !is_end);
}

/* The line that came first may have taken a word of the next one. */
static void settle_end(alignment *work, size_t index)
{
    for (int step = -1; step <= 1; step += 2) {
        letter_span own = work->lines[index].span;
        size_t other = own.end > own.first ? owner_beside(work, own.end, true) : NOBODY, moved;
        int weight;
        if (other == NOBODY || cost_of_move(work, index, true, step, &moved, &weight) >= 0 || moved <= own.first ||
            moved >= work->lines[other].span.end)
            continue;
        set_span(work, index, (letter_span){own.first, moved});
        set_span(work, other, (letter_span){moved, work->lines[other].span.end});
    }
}

static bool has_little_left_over(const alignment *work, size_t place, bool after)
{
    int weight = 0;
    for (; weight <= LEFT_OVER && (after ? place < work->text->count : place > 0) &&
           owner_beside(work, place, after) == NOBODY;
         place += after ? 1 : -1)
        weight += work->text->items[place - !after].cost;
    return weight > 0 && weight <= LEFT_OVER;
}

static bool ends_alike(const alignment *work, size_t index, bool is_end)
{
    const aligned_line *line = &work->lines[index];
    return line->reading.items[is_end ? line->reading.count - 1 : 0].code ==
           work->text->items[is_end ? line->span.end - 1 : line->span.first].code;
}

static bool end_is_sure(const alignment *work, size_t index, bool is_end, int own_cost)
{
    size_t place = is_end ? work->lines[index].span.end : work->lines[index].span.first,
           other = owner_beside(work, place, is_end);
    if (!is_between_words(work, place))
        return other != NOBODY && ends_alike(work, index, is_end) && ends_alike(work, other, !is_end);
    if (own_cost > 0 && has_little_left_over(work, place, is_end))
        return false;
    for (int step = -1; step <= 1; step += 2) {
        size_t moved;
        int weight, cost = cost_of_move(work, index, is_end, step, &moved, &weight);
        if (cost < END_EVIDENCE * weight)
            return false;
    }
    return true;
}

static bool line_is_sure(const alignment *work, size_t index)
{
    const aligned_line *line = &work->lines[index];
    letter_span span = line->span;
    if (span.first == span.end)
        return false;
    int weight = weight_of(line), cost = span_cost(&line->reading, work->text, span, work->column);
    if (abs(span_weight(work->text, span) - weight) > LENGTH_SLACK + LENGTH_SHARE * weight ||
        !end_is_sure(work, index, false, cost) || !end_is_sure(work, index, true, cost))
        return false;
    int in_order = ends_in_order(work, index, span);
    if (in_order == 2)
        return true;
    if (weight < SHORT_LINE && cost == 0)
        return in_order > 0 || line->score >= SURE_SCORE;
    if (weight < SHORT_LINE && in_order == 0)
        return false;
    return cost == 0 || best_match(work, index, &span).cost >= cost + RIVAL_MARGIN;
}

typedef struct turn {
    double evidence;
    size_t index;
} turn;

static int compare_turns(const void *first, const void *second)
{
    const turn *a = first, *b = second;
    return a->evidence != b->evidence ? ORDER(b->evidence, a->evidence) : ORDER(a->index, b->index);
}

static void align(alignment *work, turn *turns)
{
    for (size_t i = 0; i < work->text->count; i++)
        work->owners[i] = NOBODY;
    for (aligned_line *line = work->lines; line < work->lines + work->count; line++) {
        folded_text *reading = &line->reading;
        const folded_letter *last = reading->count > 1 ? &reading->items[reading->count - 1] : NULL;
        line->has_hyphen = last && last->code == '-' && !last->starts_word && last[-1].cost == LETTER_COST;
        reading->count -= line->has_hyphen;
    }
    /* Short lines take their turns in the page's order, so that each can follow the one before it. */
    for (size_t i = 0; i < work->count; i++)
        turns[i] = (turn){MAX(weight_of(&work->lines[i]) - 2.0 * best_match(work, i, NULL).cost, SHORT_LINE), i};
    qsort(turns, work->count, sizeof *turns, compare_turns);
    for (int round = 0; round < 2; round++) { /* in the second, each line knows where its neighbours are */
        for (size_t i = 0; i < work->count; i++)
            claim(work, turns[i].index);
        for (size_t i = 0; i < work->count; i++)
            settle_end(work, i);
    }
    for (size_t i = 0; i < work->count; i++)
        work->lines[i].is_sure = line_is_sure(work, i);
}

ocrprep_status align_lines(const folded_text *transcript, aligned_line *lines, size_t count, ocrprep_error *error)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        longest = MAX(longest, lines[i].reading.count);
    alignment work = {transcript,
                      lines,
                      count,
                      alloc_array(transcript->count, sizeof(size_t)),
                      alloc_zeroed(longest + 1, sizeof(int)),
                      alloc_zeroed(longest + 1, sizeof(size_t))};
    turn *turns = alloc_array(count, sizeof *turns);
    ocrprep_status status = work.owners && work.column && work.firsts && turns ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        align(&work, turns);
    free(work.owners);
    free(work.column);
    free(work.firsts);
    free(turns);
    return status;
}
