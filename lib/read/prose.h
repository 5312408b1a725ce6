/* Tells columns of prose, which are read one after another, from those of a table, a form or a receipt. */
#ifndef READ_PROSE_H
#define READ_PROSE_H

#include "geometry/reading_order.h"

gutter_test gutter_parts_prose;

#endif
