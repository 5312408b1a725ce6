#include "dataset/page/characters.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/text_file.h"
#include "core/utf8.h"
#include "labels/syntax/scan.h"

#define DICTIONARY_LIMIT (16 << 20) /* bytes */
#define BLOCK 4096                  /* characters; nearly all such blocks of a set are empty */

bool characters_have(const character_set *set, int32_t character)
{
    return character >= 0 && character < CHARACTER_COUNT && (set->bits[character / 8] >> (character % 8) & 1);
}

bool characters_cover(const character_set *set, const char *text)
{
    while (*text)
        if (!characters_have(set, utf8_next(&text)))
            return false;
    return true;
}

void characters_add(character_set *set, const char *text)
{
    while (*text) {
        int32_t character = utf8_next(&text);
        if (character >= 0 && character != '\n' && character != '\r')
            set->bits[character / 8] |= 1U << (character % 8);
    }
}

ocrprep_status dictionary_read(const char *path, character_set **set, ocrprep_error *error)
{
    buffer text = {0};
    ocrprep_status status = text_file_read(path, NULL, DICTIONARY_LIMIT, &text, error);
    if (status == OCRPREP_OK && !*skip_space(buffer_text(&text)))
        status = FAIL(error, OCRPREP_BAD_DATA, "the dictionary has no characters");
    *set = status == OCRPREP_OK ? alloc_zeroed(1, sizeof **set) : NULL;
    if (*set) {
        characters_add(*set, " ");
        characters_add(*set, text.data);
    } else {
        status = status == OCRPREP_OK ? FAIL_MEMORY(error) : status;
        error_prefix(error, "%s", path);
    }
    buffer_free(&text);
    return status;
}

static void write_block(const character_set *set, int32_t first, buffer *out)
{
    for (int32_t character = MAX(first, 1); character < first + BLOCK; character++) {
        if (character == ' ' || !characters_have(set, character))
            continue;
        utf8_add(out, character);
        buffer_add_char(out, '\n');
    }
}

void dictionary_write(const character_set *set, buffer *out)
{
    static const uint8_t none[BLOCK / 8];
    for (int32_t first = 0; first < CHARACTER_COUNT; first += BLOCK)
        if (memcmp(set->bits + first / 8, none, sizeof none) != 0)
            write_block(set, first, out);
}
