/* Sets of Unicode characters, as a recogniser's dictionary lists them. */
#ifndef DATASET_PAGE_CHARACTERS_H
#define DATASET_PAGE_CHARACTERS_H

#include "core/buffer.h"

#define CHARACTER_COUNT 0x110000
#define DICTIONARY_FILE "dict.txt" /* a data set's own */

/* Start with zeros. It is too large for a stack. */
typedef struct character_set {
    uint8_t bits[CHARACTER_COUNT / 8];
} character_set;

bool characters_have(const character_set *set, int32_t character);
bool characters_cover(const character_set *set, const char *text);
void characters_add(character_set *set, const char *text);

/* Every character in the file, however many a line has, and the space, which dictionaries do not list. The caller frees
 * *set with free(). */
ocrprep_status dictionary_read(const char *path, character_set **set, ocrprep_error *error);
/* A character a line, by code point, without the space and the line ends. */
void dictionary_write(const character_set *set, buffer *out);

#endif
