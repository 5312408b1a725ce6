// What a page's fonts say about their glyphs: which character each is, how sure that is, and where its ink lies.
#ifndef PDF_FONTS_H
#define PDF_FONTS_H

#include <GfxFont.h>

#include <map>

#include "codecs/pdf/protocol.h"

class Outlines;
class PDFDoc;

// Appends the characters to `bytes` in UTF-8, with a NUL after them. Returns where they start.
uint32_t add_string(std::string &bytes, const Unicode *characters, int count);

class Fonts
{
  public:
    // The glyphs' strings are added to `strings`.
    Fonts(PDFDoc &document, std::string &strings);
    ~Fonts();

    // Everything about a glyph but its place and advance. `text` is what poppler makes of its code.
    pdf_glyph describe(const std::shared_ptr<GfxFont> &font, CharCode code, const Unicode *text, int length);
    // The size of a font's em at a font size of 1. It is 1, except in a Type 3 font, which may be at any scale.
    double em(uint32_t font) const { return ems[font]; }

  private:
    std::string &bytes;
    std::unique_ptr<Outlines> outlines;
    std::map<Ref, uint32_t> numbers;
    std::vector<double> ems;
    std::map<std::pair<uint32_t, CharCode>, pdf_glyph> described;
};

#endif
