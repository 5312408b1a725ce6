#include "labels/fields/text.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "labels/syntax/scan.h"

#define SOFT_HYPHEN "\u00AD"

void show_soft_hyphens(char *text)
{
    char *out = text;
    for (const char *in = text; *in;) {
        if (strncmp(in, SOFT_HYPHEN, strlen(SOFT_HYPHEN)) != 0) {
            *out++ = *in++;
            continue;
        }
        in += strlen(SOFT_HYPHEN);
        bool ends_line = strchr("\r\n", in[strspn(in, " \t")]);
        if (ends_line && (out == text || out[-1] != '-'))
            *out++ = '-';
    }
    *out = '\0';
}

ocrprep_status label_set_text(ocrprep_region *region, const char *text, ocrprep_error *error)
{
    if (!text || !*text)
        return OCRPREP_OK;
    TRY(text_replace(&region->text, text, error));
    show_soft_hyphens(region->text);
    if (strcasestr(text, "[illegible]") || strcasestr(text, "[unclear]"))
        TRY(text_replace(&region->doubt, DOUBT_UNCLEAR, error));
    return text_replace(&region->text_origin, ORIGIN_LABELS, error);
}

ocrprep_status label_set_read_text(ocrprep_region *region, const char *text, double confidence, ocrprep_error *error)
{
    TRY(label_set_text(region, text, error));
    if (!region->text || isnan(confidence))
        return OCRPREP_OK;
    region->text_score = CLAMP(confidence, 0, 1);
    return text_replace(&region->text_origin, ORIGIN_MODEL, error);
}

bool is_ignore_mark(const char *text)
{
    if (!text)
        return false;
    text = skip_space(text);
    size_t length = strspn(text, "#");
    return length >= strlen(IGNORE_MARK) && !*skip_space(text + length);
}

ocrprep_status label_set_marked_text(ocrprep_region *region, const char *text, ocrprep_error *error)
{
    if (is_ignore_mark(text)) {
        region->ignore = true;
        return OCRPREP_OK;
    }
    if (text && strstr(text, IGNORE_MARK))
        TRY(text_replace(&region->doubt, DOUBT_UNCLEAR, error));
    return label_set_text(region, text, error);
}

bool name_means_ignore(const char *name)
{
    static const char *const names[] = {"ignore",       "ignored",    "difficult", "illegible",
                                        "illegibility", "unreadable", "dontcare",  IGNORE_MARK};
    for (size_t i = 0; name && i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

ocrprep_status label_set_type(ocrprep_region *region, const char *type, ocrprep_error *error)
{
    if (!type || !*type || strcasecmp(type, DEFAULT_TYPE) == 0)
        return OCRPREP_OK;
    region->ignore |= name_means_ignore(type);
    return text_replace(&region->type, type, error);
}
