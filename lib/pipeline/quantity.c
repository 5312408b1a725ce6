#include "pipeline/quantity.h"

#include <math.h>

#include "core/memory.h"

static quantity record(term_list *terms, term formula)
{
    term *added = LIST_ADD(terms);
    if (!added) {
        terms->failed = true;
        return known(1);
    }
    *added = formula;
    return (quantity){.terms = terms, .index = terms->count - 1};
}

/* `value` is the result if both operands are known. */
static quantity combine(term_kind kind, quantity a, quantity b, double value)
{
    term_list *terms = a.terms ? a.terms : b.terms;
    return terms ? record(terms, (term){kind, {a, b}}) : known(value);
}

quantity q_input(term_list *terms, term_kind side)
{
    return record(terms, (term){side});
}

bool q_same(quantity a, quantity b)
{
    return a.terms == b.terms && (is_known(a) ? a.value == b.value : a.index == b.index);
}

quantity q_add(quantity a, quantity b)
{
    return q_same(b, known(0)) ? a : combine(TERM_ADD, a, b, a.value + b.value);
}

quantity q_subtract(quantity a, quantity b)
{
    if (q_same(a, b))
        return known(0);
    /* (b + c) - b: only whole numbers are subtracted, so this is exact. */
    const term *sum = is_known(a) ? NULL : &a.terms->items[a.index];
    if (sum && sum->kind == TERM_ADD && q_same(sum->operands[0], b))
        return sum->operands[1];
    return q_same(b, known(0)) ? a : combine(TERM_SUBTRACT, a, b, a.value - b.value);
}

quantity q_multiply(quantity a, quantity b)
{
    return q_same(b, known(1)) ? a : combine(TERM_MULTIPLY, a, b, a.value * b.value);
}

quantity q_divide(quantity a, quantity b)
{
    return combine(TERM_DIVIDE, a, b, a.value / b.value);
}

quantity q_min(quantity a, quantity b)
{
    return combine(TERM_MIN, a, b, fmin(a.value, b.value));
}

quantity q_max(quantity a, quantity b)
{
    return combine(TERM_MAX, a, b, fmax(a.value, b.value));
}

quantity q_floor(quantity a)
{
    return combine(TERM_FLOOR, a, known(0), floor(a.value));
}

quantity q_ceil(quantity a)
{
    return combine(TERM_CEIL, a, known(0), ceil(a.value));
}

quantity q_round(quantity a)
{
    return combine(TERM_ROUND, a, known(0), rint(a.value));
}

quantity q_float32(quantity a)
{
    return combine(TERM_FLOAT32, a, known(0), (float)a.value);
}

quantity q_less(quantity a, quantity b)
{
    return combine(TERM_LESS, a, b, a.value < b.value);
}

quantity q_choose(quantity condition, quantity if_true, quantity if_false)
{
    if (is_known(condition))
        return condition.value != 0 ? if_true : if_false;
    return record(condition.terms, (term){TERM_CHOOSE, {condition, if_true, if_false}});
}

quantity q_multiple(quantity a, double unit, quantity (*rounding)(quantity))
{
    return q_multiply(rounding(q_divide(a, known(unit))), known(unit));
}
