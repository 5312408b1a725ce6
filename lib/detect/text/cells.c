/* The network reads straight across a rule where the text of two cells comes close to it. */
#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "detect/text/patch.h"
#include "detect/text/rules.h"

/* In text heights. */
#define WALL_REACH 1.5f /* beyond a box's ends */
#define SLIVER 0.45f    /* by which a box overshoots its text at most */
#define BODY 0.25f      /* above and below the middle of a row */

#define MOST 0.6f         /* the share of a box that is kept unread */
#define LEAST_CONTRAST 32 /* grey levels */

static bool is_blank(ocrprep_view page, const text_box *part)
{
    int darkest = UINT8_MAX, lightest = 0, across = (int)(BODY * part->height), along = (int)(part->box.length / 2) - 1;
    for (int u = -along; u <= along; u++) {
        for (int v = -across; v <= across; v++) {
            int grey = page_grey(page, box_to_page(&part->box, u, v));
            darkest = MIN(darkest, grey);
            lightest = MAX(lightest, grey);
        }
        if (lightest - darkest >= LEAST_CONTRAST)
            return false;
    }
    return true;
}

/* What the box has between the rule before `next` and that one. Its length is negative if it has nothing there. */
static text_box part_between(const text_box *whole, const bounds_list *rules, size_t next)
{
    const bounds *before = next > 0 ? &rules->items[next - 1] : NULL;
    const bounds *after = next < rules->count ? &rules->items[next] : NULL;
    text_box part = *whole;
    bounds extent = box_extent(&whole->box);
    if (before) {
        extent.left = fmaxf(extent.left, before->right);
        part.walls[0] = (wall){true, box_to_page(&whole->box, before->right, 0)};
    }
    if (after) {
        extent.right = fminf(extent.right, after->left);
        part.walls[1] = (wall){true, box_to_page(&whole->box, after->left, 0)};
    }
    part.box = box_with_extent(&whole->box, extent);
    return part;
}

static ocrprep_status part_box(ocrprep_view page, text_boxes *boxes, size_t at, bounds_list *rules,
                               ocrprep_error *error)
{
    const text_box whole = boxes->items[at];
    float reach = whole.box.length / 2 + WALL_REACH * whole.height;
    TRY(rules_find(page, &whole, -reach, reach, rules, error));
    boxes->items[at].dropped = true;
    for (size_t i = 0; i <= rules->count; i++) {
        text_box part = part_between(&whole, rules, i);
        bool is_most = part.box.length > MOST * whole.box.length;
        if (!is_most && (part.box.length < SLIVER * whole.height || is_blank(page, &part)))
            continue;
        if (boxes->items[at].dropped)
            boxes->items[at] = part;
        else
            TRY(text_boxes_add(boxes, &part, error));
    }
    return OCRPREP_OK;
}

ocrprep_status cell_find_walls(ocrprep_view page, text_box *text, ocrprep_error *error)
{
    bounds_list rules = {0};
    float reach = text->box.length / 2 + WALL_REACH * text->height;
    ocrprep_status status = rules_find(page, text, -reach, reach, &rules, error);
    size_t after = 0;
    while (after < rules.count && rules.items[after].left < 0)
        after++;
    text->walls[0] = text->walls[1] = (wall){0};
    *text = part_between(text, &rules, after);
    free(rules.items);
    return status;
}

ocrprep_status cells_part(ocrprep_view page, text_boxes *boxes, ocrprep_error *error)
{
    bounds_list rules = {0};
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0, count = boxes->count; i < count && status == OCRPREP_OK; i++)
        if (boxes->items[i].band.count == 0)
            status = part_box(page, boxes, i, &rules, error);
    free(rules.items);
    text_boxes_sweep(boxes);
    return status;
}
