#include "read/beam.h"

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"

enum { BEAM = 8 };

#define LEAST_CHANCE 0.003F /* of a frame's choice that is followed */

/* The language model has a light touch, so that it settles doubts and leaves codes and names as they are printed. */
#define LANGUAGE_WEIGHT 0.4F
#define MOST_COST 6.5F    /* in nats, of the strangest character */
#define CHARACTER_BONUS 5 /* likewise. It offsets the usual cost, and CTC's leaning to a blank where it is unsure */

/* How a hypothesis came about: from which one of the frame before, by which of its own frame's choices. */
typedef struct step {
    uint8_t parent, choice;
} step;

typedef struct hypothesis {
    float chance;  /* over that of the best one in the frame before */
    uint32_t text; /* a hash */
    ngram_context context;
    int last; /* the class of its latest frame */
    step step;
} hypothesis;

typedef struct beam {
    hypothesis items[BEAM * READER_CHOICES];
    int count;
} beam;

static float language_factor(const ngram_table *language, ngram_context *context, int class)
{
    return expf(LANGUAGE_WEIGHT * (CHARACTER_BONUS - fminf(ngram_follow(language, context, class), MOST_COST)));
}

/* Two hypotheses that end alike have the same future, so only the better goes on. If they are alignments of one text,
 * it has the chance of both. */
static void add_hypothesis(beam *next, hypothesis added)
{
    for (hypothesis *rival = next->items; rival < next->items + next->count; rival++) {
        if (rival->context != added.context || rival->last != added.last)
            continue;
        float chance = rival->text == added.text ? rival->chance + added.chance : fmaxf(rival->chance, added.chance);
        *rival = added.chance > rival->chance ? added : *rival;
        rival->chance = chance;
        return;
    }
    next->items[next->count++] = added;
}

static void extend(const ngram_table *language, const beam *from, const reader_frame *frame, beam *next)
{
    next->count = 0;
    for (int parent = 0; parent < from->count; parent++) {
        for (int i = 0; i < READER_CHOICES && (i == 0 || frame->probabilities[i] > LEAST_CHANCE); i++) {
            hypothesis longer = from->items[parent];
            int class = frame->classes[i];
            longer.chance *= fmaxf(frame->probabilities[i], LEAST_CHANCE) / from->items[0].chance;
            if (class != READER_BLANK && class != longer.last) {
                longer.chance *= language_factor(language, &longer.context, class);
                longer.text = longer.text * 1000003 + (uint32_t) class;
            }
            longer.last = class;
            longer.step = (step){(uint8_t)parent, (uint8_t)i};
            add_hypothesis(next, longer);
        }
    }
}

/* Leaves the best few, in order. */
static void prune(beam *all)
{
    for (int place = 0; place < MIN(all->count, BEAM); place++) {
        int best = place;
        for (int i = place + 1; i < all->count; i++)
            best = all->items[i].chance > all->items[best].chance ? i : best;
        hypothesis moved = all->items[best];
        all->items[best] = all->items[place];
        all->items[place] = moved;
    }
    all->count = MIN(all->count, BEAM);
}

ocrprep_status beam_search(const ngram_table *language, int space, const reader_frame *frames, int count,
                           uint8_t *choices, ocrprep_error *error)
{
    step(*steps)[BEAM] = alloc_array(count, sizeof *steps);
    if (!steps)
        return FAIL_MEMORY(error);
    beam beams[2] = {{.items = {{.chance = 1, .last = READER_BLANK}}, .count = 1}}, *latest = &beams[0];
    if (space > 0)
        ngram_follow(language, &latest->items[0].context, space);
    for (int at = 0; at < count; at++) {
        latest = &beams[(at + 1) % 2];
        extend(language, &beams[at % 2], &frames[at], latest);
        for (int i = 0; at == count - 1 && space > 0 && i < latest->count; i++)
            latest->items[i].chance *= language_factor(language, &latest->items[i].context, space);
        prune(latest);
        for (int i = 0; i < latest->count; i++)
            steps[at][i] = latest->items[i].step;
    }
    for (int at = count - 1, best = 0; at >= 0; best = steps[at--][best].parent)
        choices[at] = steps[at][best].choice;
    free(steps);
    return OCRPREP_OK;
}
