#include "labels/fields/origin.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/hash.h"
#include "core/utf8.h"

#define HASH_DIGITS 8

/* It leaves out what a format may change by itself: spacing, hyphens, and characters that XML cannot hold. */
static uint32_t hash_text(const char *text)
{
    uint64_t hash = 0;
    while (*text) {
        const char *start = text;
        int32_t character = utf8_next(&text);
        if (character > ' ' && (character < 0xFFFD || character > 0xFFFF) && character != '-' && character != 0xAD)
            hash = hash_bytes(start, text - start, hash);
    }
    return (uint32_t)hash;
}

const char *origin_tag_make(const char *origin, const char *text, origin_tag *tag)
{
    snprintf(tag->text, sizeof tag->text, "%s.%0*" PRIx32, origin, HASH_DIGITS, hash_text(text));
    return tag->text;
}

const char *origin_tag_of(const ocrprep_region *region, origin_tag *tag)
{
    return region->text && *region->text && !region->ignore ? origin_tag_make(region_origin(region), region->text, tag)
                                                            : NULL;
}

const char *origin_tag_if_needed(const ocrprep_region *region, origin_tag *tag)
{
    bool is_plain = strcmp(region_origin(region), ORIGIN_LABELS) == 0 && isnan(region->text_score);
    return is_plain ? NULL : origin_tag_of(region, tag);
}

ocrprep_status label_apply_origin_tag(ocrprep_region *region, const char *text, ocrprep_error *error)
{
    for (const char *const *origin = origin_names; text && region->text && *origin; origin++) {
        origin_tag own;
        size_t name_length = strlen(*origin) + 1, length = name_length + HASH_DIGITS;
        const char *found = strlen(text) >= length ? strchr(text, '\0') - length : "";
        if (strncmp(found, origin_tag_make(*origin, region->text, &own), name_length) != 0)
            continue;
        bool is_unchanged = strcmp(found, own.text) == 0;
        return is_unchanged ? text_replace(&region->text_origin, *origin, error) : label_set_confirmed(region, error);
    }
    return OCRPREP_OK;
}

ocrprep_status label_set_guessed(ocrprep_region *region, ocrprep_error *error)
{
    return region->text ? text_replace(&region->text_origin, ORIGIN_MODEL, error) : OCRPREP_OK;
}

ocrprep_status label_set_confirmed(ocrprep_region *region, ocrprep_error *error)
{
    region->text_score = NAN;
    return region->text ? text_replace(&region->text_origin, ORIGIN_LABELS, error) : OCRPREP_OK;
}
