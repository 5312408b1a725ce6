#include <stdio.h>
#include <string.h>

#include "reference.h"

value_kind value_kind_of(const ocrprep_setting_info *info)
{
    const char *name = info->value_name;
    if (!name)
        return VALUE_NONE;
    if (info->choices)
        return VALUE_CHOICE;
    if (strcmp(name, "DIR") == 0)
        return VALUE_FOLDER;
    return strstr(name, "FILE") || strstr(name, "PATH") || strstr(name, "SOURCE") ? VALUE_PATH : VALUE_OTHER;
}

void print_choices(const ocrprep_setting_info *info)
{
    for (int i = 0; info->choices[i]; i++)
        printf("%s%s", i > 0 ? " " : "", info->choices[i]);
}
