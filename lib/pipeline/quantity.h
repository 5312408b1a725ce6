/* Numbers that may depend on the input's size. A step states its size rule once, in these. Given a size, they fold to
 * plain doubles; without one they record the formula, which is what checking and the ONNX export work on. */
#ifndef PIPELINE_QUANTITY_H
#define PIPELINE_QUANTITY_H

#include "ocrprep/core.h"

typedef struct quantity {
    double value;            /* if `terms` is NULL */
    struct term_list *terms; /* otherwise it is terms->items[index] */
    size_t index;
} quantity;

typedef enum term_kind {
    TERM_WIDTH,
    TERM_HEIGHT,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_MIN,
    TERM_MAX,
    TERM_FLOOR,
    TERM_CEIL,
    TERM_ROUND,
    TERM_FLOAT32,
    TERM_LESS,
    TERM_CHOOSE,
} term_kind;

typedef struct term {
    term_kind kind;
    quantity operands[3];
} term;

/* Start with {0}. A failed allocation is remembered, to be checked once at the end. */
typedef struct term_list {
    term *items;
    size_t count, capacity;
    bool failed;
} term_list;

static inline quantity known(double value)
{
    return (quantity){.value = value};
}

static inline bool is_known(quantity q)
{
    return !q.terms;
}

/* TERM_WIDTH or TERM_HEIGHT of an input whose size is open. */
quantity q_input(term_list *terms, term_kind side);
/* True only if they are equal for every input. */
bool q_same(quantity a, quantity b);

quantity q_add(quantity a, quantity b);
quantity q_subtract(quantity a, quantity b);
quantity q_multiply(quantity a, quantity b);
quantity q_divide(quantity a, quantity b);
quantity q_min(quantity a, quantity b);
quantity q_max(quantity a, quantity b);
quantity q_floor(quantity a);
quantity q_ceil(quantity a);
/* Ties go to even. */
quantity q_round(quantity a);
/* The nearest float32. */
quantity q_float32(quantity a);
/* A condition, for q_choose() alone. */
quantity q_less(quantity a, quantity b);
quantity q_choose(quantity condition, quantity if_true, quantity if_false);

/* A multiple of `unit`; `rounding` is q_floor, q_ceil or q_round. */
quantity q_multiple(quantity a, double unit, quantity (*rounding)(quantity));

#endif
