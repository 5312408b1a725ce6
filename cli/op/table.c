#include "op/op.h"

const op_spec *const op_table[] = {
    NULL,
};
