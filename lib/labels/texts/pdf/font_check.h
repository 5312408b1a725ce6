/* Whether a page's fonts draw the characters that they claim to. Only reading the page can tell. */
#ifndef LABELS_TEXTS_PDF_FONT_CHECK_H
#define LABELS_TEXTS_PDF_FONT_CHECK_H

#include "labels/texts/pdf/line.h"
#include "net/builtin.h"

/* Has the built-in reader read a sample of each font, and every line with a guessed letter. Gives a doubt to the lines
 * in a font that it contradicts, and to those with a guess that it does not confirm. It changes no text. */
ocrprep_status check_fonts(builtin *networks, ocrprep_view image, pdf_line *lines, size_t count, ocrprep_error *error);

#endif
