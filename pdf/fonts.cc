#include "fonts.h"

#include <GlobalParams.h>
#include <PDFDoc.h>
#include <UnicodeMapFuncs.h>
#include <splash/SplashFont.h>
#include <splash/SplashPath.h>

#include <cmath>

#include "versions.h"

// poppler's own way from a PDF font to glyph outlines, which also finds the stand-in for a font that is not embedded.
class Outlines : public Canvas<>
{
  public:
    static constexpr double size = 100; // outlines are in whole 64ths of a unit, so the font must not be small

    explicit Outlines(PDFDoc &document) : Canvas<>(splashModeMono8, nullptr)
    {
        startDoc(&document);
        SplashOutputDev::startPage(1, nullptr, document.getXRef());
    }

    // False if the font cannot be loaded. A blank glyph may have no path.
    bool find(const std::shared_ptr<GfxFont> &source, CharCode code, std::unique_ptr<SplashPath> &path)
    {
        if (source != loaded) {
            PDFRectangle page(0, 0, 1, 1);
            GfxState state(72, 72, Lent<PDFRectangle>{page}, 0, false);
            state.setFont(source, size);
            doUpdateFont(&state);
            loaded = source;
        }
        path.reset(getCurrentFont() ? getCurrentFont()->getGlyphPath(code) : nullptr);
        return getCurrentFont() != nullptr;
    }

  private:
    std::shared_ptr<GfxFont> loaded;
};

uint32_t add_string(std::string &bytes, const Unicode *characters, int count)
{
    uint32_t start = bytes.size();
    for (int i = 0; i < count; i++) {
        char encoded[8];
        bytes.append(encoded, mapUTF8(characters[i] ? characters[i] : 0xFFFD, encoded, sizeof encoded));
    }
    bytes += '\0';
    return start;
}

// The points that steer a curve count as corners. In fonts they lie close to it.
static void measure_outline(SplashPath &path, pdf_glyph &glyph)
{
    std::vector<double> xs(path.getLength()), ys(xs.size());
    std::vector<unsigned char> kinds(xs.size());
    for (size_t i = 0; i < xs.size(); i++)
        path.getPoint(i, &xs[i], &ys[i], &kinds[i]);
    auto [start, end] = std::minmax_element(xs.begin(), xs.end());
    auto [bottom, top] = std::minmax_element(ys.begin(), ys.end());
    double level = (*bottom + *top) / 2, sum = 0;
    int crossings = 0;
    for (size_t i = 1; i < xs.size(); i++) {
        if (!(kinds[i] & splashPathFirst) && (ys[i - 1] > level) != (ys[i] > level)) {
            sum += xs[i - 1] + (xs[i] - xs[i - 1]) * (level - ys[i - 1]) / (ys[i] - ys[i - 1]);
            crossings++;
        }
    }
    glyph.ink_start = *start / Outlines::size;
    glyph.ink_end = *end / Outlines::size;
    glyph.ink_bottom = *bottom / Outlines::size;
    glyph.ink_top = *top / Outlines::size;
    glyph.waist = crossings ? (sum / crossings - (*start + *end) / 2) / Outlines::size : 0;
}

// A Type 3 glyph is a small program, which mostly starts by stating its bounds: "WIDTH 0 LEFT BOTTOM RIGHT TOP d1".
static void measure_program(Gfx8BitFont &font, CharCode code, double em, pdf_glyph &glyph)
{
    Object program = font.getCharProc(code);
    std::string commands;
    if (program.isStream())
        program.getStream()->fillString(commands);
    double box[4];
    int end = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): a failure leaves `end` at 0
    sscanf(commands.c_str(), "%*f %*f %lf %lf %lf %lf d1 %n", &box[0], &box[1], &box[2], &box[3], &end);
    if (end == 0)
        return;
    if (static_cast<size_t>(end) == commands.size())
        glyph.flags |= PDF_GLYPH_BLANK;
    const auto &matrix = font.getFontMatrix();
    std::tie(glyph.ink_start, glyph.ink_end) = std::minmax({box[0] * matrix[0] / em, box[2] * matrix[0] / em});
    std::tie(glyph.ink_bottom, glyph.ink_top) = std::minmax({box[1] * matrix[3] / em, box[3] * matrix[3] / em});
}

// A letter is about half an em wide. A font whose widths are near that is taken to be at the usual scale.
static double type3_em(Gfx8BitFont &font)
{
    double sum = 0;
    int count = 0;
    for (int code = 0; code < 256; code++) {
        sum += fabs(font.getWidth(code));
        count += font.getWidth(code) != 0;
    }
    double em = count ? sum / count / 0.55 : 1;
    return em > 0.4 && em < 2 ? 1 : em;
}

// As in "a", "f_i", "one.oldstyle" and "uni00E9".
static bool names_a_character(const char *name)
{
    std::string stem(name, strcspn(name, "._"));
    return globalParams->mapNameToUnicodeText(stem.c_str()) || (stem.size() == 7 && stem.starts_with("uni"));
}

// Where a font does not say, poppler takes a code, or a number in a glyph's name, for a character of Latin-1.
static bool is_guessed(GfxFont &font, CharCode code, const char *name, Unicode character)
{
    if (font.isCIDFont()) {
        const auto *collection = static_cast<GfxCIDFont &>(font).getCollection();
        bool has_known_glyphs =
            collection && collection->toStr() != "Adobe-Identity" && collection->toStr() != "Adobe-UCS";
        return !font.hasToUnicodeCMap() && !has_known_glyphs;
    }
    bool is_named = name && names_a_character(name);
    if (font.hasToUnicodeCMap()) // which may leave glyphs out
        return name && !is_named && character == code;
    // The names of these are only those of a standard encoding, which a symbolic font need not follow.
    bool is_true_type = font.getType() == fontTrueType || font.getType() == fontTrueTypeOT;
    bool has_assumed_names = is_true_type && (font.isSymbolic() || !static_cast<Gfx8BitFont &>(font).getHasEncoding());
    return character < 0x100 && (!is_named || has_assumed_names);
}

// Acrobat's OCR can replace a scan by fonts that it traces from it, with names such as Fd1234 and *Arial-1234.
static bool is_traced(const GfxFont &font)
{
    std::string name = font.getName() ? font.getNameWithoutSubsetTag() : "";
    return name.starts_with("*") || (name.starts_with("Fd") && isdigit(static_cast<unsigned char>(name[2])));
}

Fonts::Fonts(PDFDoc &document, std::string &strings) : bytes(strings), outlines(std::make_unique<Outlines>(document)) {}

Fonts::~Fonts() = default;

pdf_glyph Fonts::describe(const std::shared_ptr<GfxFont> &font, CharCode code, const Unicode *text, int length)
{
    auto *simple = font->isCIDFont() ? nullptr : static_cast<Gfx8BitFont *>(font.get());
    bool is_type3 = simple && font->getType() == fontType3;
    auto [numbered, is_new_font] = numbers.try_emplace(*font->getID(), numbers.size());
    if (is_new_font)
        ems.push_back(is_type3 ? type3_em(*simple) : 1);
    auto [found, is_new] = described.try_emplace({numbered->second, code});
    pdf_glyph &glyph = found->second;
    if (!is_new)
        return glyph;

    glyph.font = numbered->second;
    glyph.text = add_string(bytes, text, length);
    const char *name = simple ? simple->getCharName(code) : nullptr;
    if (name && !names_a_character(name)) {
        glyph.name = bytes.size();
        bytes.append(name, strlen(name) + 1);
    }
    if (length > 0 && is_guessed(*font, code, name, text[0]))
        glyph.flags |= PDF_GLYPH_GUESSED;
    if (is_traced(*font))
        glyph.flags |= PDF_GLYPH_TRACED;

    std::unique_ptr<SplashPath> path;
    if (is_type3)
        measure_program(*simple, code, ems[glyph.font], glyph);
    else if (outlines->find(font, code, path) && path && path->getLength() > 0)
        measure_outline(*path, glyph);
    else if (path)
        glyph.flags |= PDF_GLYPH_BLANK;
    return glyph;
}
