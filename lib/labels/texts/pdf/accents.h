/* Accents and vowel marks that are glyphs of their own. */
#ifndef LABELS_TEXTS_PDF_ACCENTS_H
#define LABELS_TEXTS_PDF_ACCENTS_H

#include "labels/texts/pdf/letters.h"

/* Moves the text of each mark to the letter that it stands on, and leaves the mark with none. */
ocrprep_status attach_marks(pdf_letters *letters, ocrprep_error *error);

#endif
