#include "settings/search.h"

#include "core/memory.h"

#define AT(field) .offset = offsetof(search_settings, field)

static const setting rows[] = {
    {{"level", "LEVEL", "line", "find lines or words", (const char *const[]){"line", "word", NULL}},
     SETTING_CHOICE,
     AT(level)},
    {{"pipeline", "NAME|FILE", NULL, "take the pre-handle and settings from a ready pipeline or a file"},
     SETTING_TEXT,
     AT(pipeline)},
};

const setting_group search_group = {"search", "detect", rows, COUNT_OF(rows)};
