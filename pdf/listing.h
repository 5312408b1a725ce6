#ifndef PDF_LISTING_H
#define PDF_LISTING_H

#include <string>

#include "codecs/pdf/protocol.h"

class PDFDoc;

// The answer to PDF_GLYPHS if `for_glyphs`, and otherwise to PDF_PICTURES. `unit` is the page's, in points.
std::string list_page(PDFDoc &document, int page, double unit, bool for_glyphs);

#endif
