/* From the characters that fonts name to those that a person would type. */
#ifndef LABELS_TEXTS_PDF_CHARACTERS_H
#define LABELS_TEXTS_PDF_CHARACTERS_H

#include "core/buffer.h"

#define ZERO_WIDTH_NON_JOINER 0x200C

/* 0 if the text is empty. */
int32_t first_character(const char *text);
/* Whether it is a mark that stands on the letter before it, and takes no room of its own. */
bool is_combining(int32_t character);
bool is_arabic_letter(int32_t character);
/* Whether the Arabic script connects the end of the first text to the start of the second. */
bool letters_would_join(const char *first, const char *second);
/* The text of a glyph name in TeX's mathematical fonts; NULL for any other name. */
const char *text_of_tex_name(const char *name);
/* False for the control codes, private codes and U+FFFD that stand for glyphs of which nothing is known. */
bool text_is_known(const char *text);
/* The combining mark of a text that is one accent, as TeX draws it over a letter; otherwise 0. */
int32_t mark_of_accent(const char *text);
/* Whether it is an Indic or South-East Asian sign that is drawn on the other side of the letters that it is typed next
 * to. Which letters those are, only the PDF can say. */
bool is_drawn_out_of_order(const char *text, bool has_width);
/* The bracket of the same pair whose hollow side faces that way; `text` itself if it is no bracket. */
const char *bracket_facing(const char *text, bool faces_right);
/* Replaces the typesetter's choices of glyph, such as ligatures and the joined forms of Arabic, by plain characters. */
void add_plain_text(buffer *out, const char *text);

#endif
