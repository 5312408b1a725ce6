#include "labels/syntax/xml_order.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

ocrprep_status node_list_add(node_list *list, const xml_node *node, double rank, ocrprep_error *error)
{
    struct ranked_node *added = LIST_ADD(list);
    if (!added)
        return FAIL_MEMORY(error);
    *added = (struct ranked_node){node, rank, list->count};
    return OCRPREP_OK;
}

static int compare_ranks(const void *a, const void *b)
{
    const struct ranked_node *first = a, *second = b;
    return first->rank != second->rank ? ORDER(first->rank, second->rank) : ORDER(first->position, second->position);
}

void node_list_sort(node_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_ranks);
}

ocrprep_status visit_by_rank(const xml_node *parent, const char *name, node_ranker *rank, node_visitor *visit,
                             void *context, ocrprep_error *error)
{
    node_list list = {0};
    ocrprep_status status = OCRPREP_OK;
    for (const xml_node *node = parent ? parent->first_child : NULL; node && status == OCRPREP_OK; node = node->next)
        if (name ? xml_is(node, name) : node->name != NULL)
            status = node_list_add(&list, node, rank(node), error);
    node_list_sort(&list);
    for (size_t i = 0; i < list.count && status == OCRPREP_OK; i++)
        status = visit(context, list.items[i].node, error);
    free(list.items);
    return status;
}

ocrprep_status ranks_add(json_t *ranks, const char *id, size_t length, ocrprep_error *error)
{
    if (json_object_getn(ranks, id, length))
        return OCRPREP_OK;
    return json_object_setn_new(ranks, id, length, json_integer(json_object_size(ranks))) ? FAIL_MEMORY(error)
                                                                                          : OCRPREP_OK;
}

double rank_by_id(const xml_node *node, const char *id_attribute, const json_t *ranks)
{
    for (; node; node = node->parent) {
        const char *id = xml_attribute(node, id_attribute);
        if (id && json_object_get(ranks, id))
            return json_number_value(json_object_get(ranks, id));
    }
    return INFINITY;
}
