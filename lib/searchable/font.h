/* The font of the invisible text. Every character has the same glyph, a box, so it serves any script.
 *
 * There is a font for each plane of Unicode, in which a character's code is the low 16 bits of its code point. */
#ifndef SEARCHABLE_FONT_H
#define SEARCHABLE_FONT_H

#include "searchable/qpdf.h"

#define FONT_NAME "/OcrprepText%d" /* among a page's resources, by plane */

enum {
    FONT_PLANES = 17,
    FONT_EM = 1000, /* units in the font's size; the rest are in those */
    FONT_ADVANCE = 500,
    FONT_ASCENT = 800,
    FONT_DESCENT = FONT_EM - FONT_ASCENT,
};

/* Adds the font to a document, as an indirect object. */
ocrprep_status font_add(qpdf_data pdf, int plane, qpdf_oh *font, ocrprep_error *error);

/* The character in UTF-16, as hexadecimal digits. */
void font_add_utf16(buffer *out, int32_t character);

#endif
