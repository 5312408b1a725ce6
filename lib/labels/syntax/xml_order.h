/* Putting the elements of a page in the reading order that its file states. */
#ifndef LABELS_SYNTAX_XML_ORDER_H
#define LABELS_SYNTAX_XML_ORDER_H

#include "labels/syntax/xml.h"

/* Start with {0}, and free `items`. */
typedef struct node_list {
    struct ranked_node {
        const xml_node *node;
        double rank;
        size_t position;
    } * items;
    size_t count, capacity;
} node_list;

ocrprep_status node_list_add(node_list *list, const xml_node *node, double rank, ocrprep_error *error);
/* By rank. Equal ranks keep their order. */
void node_list_sort(node_list *list);

typedef double node_ranker(const xml_node *node);
typedef ocrprep_status node_visitor(void *context, const xml_node *node, ocrprep_error *error);
/* Visits the children of this name, or all elements for NULL, in the order of their ranks. `parent` may be NULL. */
ocrprep_status visit_by_rank(const xml_node *parent, const char *name, node_ranker *rank, node_visitor *visit,
                             void *context, ocrprep_error *error);

/* `ranks` is a JSON object that leads from an id to its place in the order. This gives the id the next place, unless it
 * has one. */
ocrprep_status ranks_add(json_t *ranks, const char *id, size_t length, ocrprep_error *error);
/* An element that the order leaves out takes the place of the one that holds it, or else comes last. */
double rank_by_id(const xml_node *node, const char *id_attribute, const json_t *ranks);

#endif
