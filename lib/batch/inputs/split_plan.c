#include "batch/inputs/split_plan.h"

#include <stdlib.h>

#include "core/memory.h"
#include "dataset/splits/splits.h"

ocrprep_status split_plan_choose(const split_plan *plan, const input *source, const char *place, source_facts *facts,
                                 ocrprep_error *error)
{
    facts->name_hash = source->split_hash;
    if (!plan->settings->split)
        return OCRPREP_OK;
    /* A file that has been moved into another document's folder is now part of that. */
    uint64_t hash = 0;
    if (plan->settings->split_by == SPLIT_BY_FOLDER && !source->shown_document && *place)
        TRY(split_hash_of_folder(plan->sources, place, &hash, error));
    hash = hash ? hash : facts->split_hash;
    if (!hash)
        TRY(split_hash_of_document(plan->sources, facts->document, &hash, error));
    if (!hash)
        TRY(split_hash_of_name(plan->sources, facts->name_hash, &hash, error));
    hash = hash ? hash : key_map_get(&plan->moved, facts->name_hash);
    facts->split_hash = hash ? hash : facts->name_hash;
    return OCRPREP_OK;
}

static bool needs_documents(const split_plan *plan)
{
    size_t total = 0;
    bool has_empty = false;
    for (split_part part = 0; part < SPLIT_COUNT; part++) {
        total += plan->documents[part];
        has_empty |= plan->shares[part] > 0 && plan->documents[part] == 0;
    }
    return has_empty && total < MOST_COUNTED_DOCUMENTS;
}

bool split_plan_begin(split_plan *plan)
{
    if (plan->settings->split_by == SPLIT_BY_PAGE || !settings_split_shares(plan->settings, plan->shares))
        return false;
    for (size_t i = 0; i < plan->sources->split_hashes.count; i++)
        plan->documents[split_of_hash(plan->shares, plan->sources->split_hashes.items[i])]++;
    return needs_documents(plan);
}

ocrprep_status split_plan_count(split_plan *plan, const input *source, const char *place, ocrprep_error *error)
{
    source_facts facts = {.document = source->shown_document};
    TRY(split_plan_choose(plan, source, place, &facts, error));
    uint64_t hash = facts.split_hash;
    if (key_map_get(&plan->counted, hash) || key_map_get(&plan->sources->has_split_hash, hash))
        return OCRPREP_OK;
    bool is_image;
    TRY(input_is_image(source, &is_image, error));
    if (!is_image)
        return OCRPREP_OK;
    TRY(key_map_put(&plan->counted, hash, true, error));
    plan->documents[split_of_hash(plan->shares, hash)]++;
    /* A reviewed page stays in the split that its document's name gives, since a model may have been trained there. */
    uint64_t *movable = source->shown_document ? &(uint64_t){0} : LIST_ADD(&plan->movable);
    if (!movable)
        return FAIL_MEMORY(error);
    *movable = hash;
    return needs_documents(plan) ? OCRPREP_OK : OCRPREP_END;
}

/* A document of the split that is furthest above its share, and can spare one; NULL if there is none. */
static uint64_t *choose_document(const split_plan *plan, size_t total)
{
    uint64_t *chosen = NULL;
    double most_spare = 0;
    for (uint64_t *hash = plan->movable.items; hash < plan->movable.items + plan->movable.count; hash++) {
        split_part part = split_of_hash(plan->shares, *hash);
        double spare = (double)plan->documents[part] - plan->shares[part] * (double)total;
        if (*hash && plan->documents[part] > 1 &&
            (!chosen || spare > most_spare || (spare == most_spare && *hash > *chosen))) {
            chosen = hash;
            most_spare = spare;
        }
    }
    return chosen;
}

ocrprep_status split_plan_finish(split_plan *plan, ocrprep_error *error)
{
    size_t total = 0, wanted = 0;
    for (split_part part = 0; part < SPLIT_COUNT; part++) {
        total += plan->documents[part];
        wanted += plan->shares[part] > 0;
    }
    if (plan->movable.count == 0 || total < wanted || !needs_documents(plan))
        return OCRPREP_OK;
    for (split_part part = 0; part < SPLIT_COUNT; part++) {
        uint64_t *hash = plan->shares[part] > 0 && plan->documents[part] == 0 ? choose_document(plan, total) : NULL;
        if (!hash)
            continue;
        plan->documents[split_of_hash(plan->shares, *hash)]--;
        plan->documents[part]++;
        TRY(key_map_put(&plan->moved, *hash, split_hash_within(plan->shares, part), error));
        *hash = 0;
    }
    return OCRPREP_OK;
}

void split_plan_free(split_plan *plan)
{
    key_map_free(&plan->counted);
    key_map_free(&plan->moved);
    free(plan->movable.items);
}
