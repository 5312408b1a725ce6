#include "typos.h"

#include <ctype.h>
#include <string.h>

static bool alike(char typed, char meant)
{
    return (typed == '_' ? '-' : tolower((unsigned char)typed)) == meant;
}

bool is_typo_of(const char *typed, size_t length, const char *name)
{
    /* Take off what agrees at both ends, and look at the rest. */
    size_t name_length = strlen(name);
    for (; length > 0 && name_length > 0 && alike(*typed, *name); length--, name_length--)
        typed++, name++;
    while (length > 0 && name_length > 0 && alike(typed[length - 1], name[name_length - 1]))
        length--, name_length--;
    bool exchanged = length == 2 && name_length == 2 && alike(typed[0], name[1]) && alike(typed[1], name[0]);
    return exchanged || (length <= 1 && name_length <= 1);
}
