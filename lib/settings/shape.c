#include "settings/shape.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(shape_settings, field)

static const setting rows[] = {
    {{"threshold", "P", "0.45", "the probability above which a pixel counts as text"},
     SETTING_REAL,
     AT(threshold),
     0,
     1},
    {{"min-score", "P", "0.75", "the least mean probability of a box"}, SETTING_REAL, AT(min_score), 0, 1},
    {{"expand", "RATIO", "1.5", "grow each shape by its area x RATIO / its perimeter"},
     SETTING_REAL,
     AT(expand),
     0,
     100},
    {{"margin", "SHARE", "0.1", "room around the text, as a share of its height"}, SETTING_REAL, AT(margin), 0, 10},
};

const setting_group shape_group = {"shape", "detect", rows, COUNT_OF(rows)};
