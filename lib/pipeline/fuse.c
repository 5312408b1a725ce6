#include "pipeline/fuse.h"

#include <string.h>

/* Tries one pattern that starts at step `at`; true if it changed the list. */
typedef bool fusion_pass(step_list *steps, size_t at, buffer *log);

static bool has_role(const step_list *steps, size_t at, step_role role)
{
    return at < steps->count && steps->items[at].kind->role == role;
}

static void absorb(step_list *steps, size_t gone, size_t into, const char *how, buffer *log)
{
    step *removed = &steps->items[gone], *kept = &steps->items[into];
    if (log)
        buffer_printf(log, "  step %d (%s) into step %d (%s): %s\n", removed->number, removed->kind->name, kept->number,
                      kept->kind->name, how);
    steps->count--;
    memmove(removed, removed + 1, (steps->count - gone) * sizeof *removed);
}

static bool fuse_cast(step_list *steps, size_t at, buffer *log)
{
    if (!has_role(steps, at, ROLE_NORMALIZE) || !has_role(steps, at + 1, ROLE_CAST) ||
        steps->items[at + 1].values.dtype != CAST_FLOAT)
        return false;
    absorb(steps, at + 1, at, "the values are float32 already", log);
    return true;
}

static bool fuse_permute(step_list *steps, size_t at, buffer *log)
{
    if (!has_role(steps, at, ROLE_NORMALIZE) || !has_role(steps, at + 1, ROLE_PERMUTE))
        return false;
    absorb(steps, at + 1, at, "it becomes normalize_and_permute", log);
    steps->items[at].kind = step_kind_named("normalize_and_permute");
    return true;
}

static void swap_red_and_blue(numbers *fill)
{
    if (fill->count != 3)
        return;
    double first = fill->at[0];
    fill->at[0] = fill->at[2];
    fill->at[2] = first;
}

static bool fuse_colour(step_list *steps, size_t at, buffer *log)
{
    if (!has_role(steps, at, ROLE_SWAP))
        return false;
    size_t end = at + 1;
    while (has_role(steps, end, ROLE_SPATIAL))
        end++;
    if (!has_role(steps, end, ROLE_NORMALIZE))
        return false;
    /* The steps between now come before the swap, and so do their fills. */
    for (size_t crossed = at + 1; crossed < end; crossed++)
        swap_red_and_blue(&steps->items[crossed].values.value);
    steps->items[end].values.swap_rb = !steps->items[end].values.swap_rb;
    absorb(steps, at, end, "swap_rb is toggled", log);
    return true;
}

void fuse_steps(step_list *steps, buffer *log)
{
    static fusion_pass *const passes[] = {fuse_cast, fuse_permute, fuse_colour, NULL};
    for (bool changed = true; changed;) {
        changed = false;
        for (fusion_pass *const *pass = passes; *pass; pass++)
            for (size_t at = 0; at < steps->count; at++)
                changed |= (*pass)(steps, at, log);
    }
}

static bool treats_channels_alike(const operation *next)
{
    if (next->kind != OP_PAD)
        return next->kind == OP_RESIZE || next->kind == OP_CROP;
    for (int c = 1; c < next->result.channels; c++)
        if (next->frame.fill[c] != next->frame.fill[0])
            return false;
    return true;
}

void fuse_input_channels(plan *work)
{
    operation *list = work->operations.items;
    size_t count = work->operations.count;
    /* Four channels may include an alpha that the view does not have. */
    if (count == 0 || list[0].kind != OP_REORDER || list[0].result.channels == 4)
        return;
    operation reorder = list[0];
    size_t at = 0;
    for (; at + 1 < count && treats_channels_alike(&list[at + 1]); at++) {
        list[at] = list[at + 1];
        list[at].result.channels = work->input.channels;
        for (int c = 1; list[at].kind == OP_PAD && c < 4; c++)
            list[at].frame.fill[c] = list[at].frame.fill[0];
        reorder.result.size = list[at].result.size;
    }
    list[at] = reorder;
    if (at + 1 == count || list[at + 1].kind != OP_NORMALIZE)
        return;
    normalize_rule *rule = &list[at + 1].rule;
    for (int c = 0; c < rule->channels; c++)
        rule->from[c] = reorder.from[rule->from[c]];
    work->operations.count--;
    memmove(&list[at], &list[at + 1], (count - at - 1) * sizeof *list);
}
