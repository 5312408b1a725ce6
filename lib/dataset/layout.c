#include "dataset/layout.h"

#include <string.h>

#include "core/memory.h"

extern const layout crops_layout;

static const layout *const layouts[] = {
    &crops_layout,
};

ocrprep_status layout_find(const ocrprep_settings *settings, const layout **found, ocrprep_error *error)
{
    buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (strcmp(layouts[i]->name, settings->dataset.layout) == 0) {
            buffer_free(&names);
            *found = layouts[i];
            return layouts[i]->check ? layouts[i]->check(settings, error) : OCRPREP_OK;
        }
        buffer_printf(&names, "%s%s", i > 0 ? ", " : "", layouts[i]->name);
    }
    ocrprep_status status = FAIL(error, OCRPREP_BAD_ARGUMENT, "unknown layout '%s' (there are: %s)",
                                 settings->dataset.layout, buffer_text(&names));
    buffer_free(&names);
    return status;
}
