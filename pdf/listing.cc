#include "listing.h"

#include <GfxState.h>
#include <OutputDev.h>
#include <PDFDoc.h>

#include <cmath>
#include <set>

#include "fonts.h"
#include "versions.h"

namespace
{

constexpr size_t most_jpeg_bytes = 512 << 20;

template <typename Item> std::string as_bytes(const Item *items, size_t count)
{
    return {reinterpret_cast<const char *>(items), count * sizeof(Item)};
}

// A device that draws nothing, and notes what it is asked to draw.
class Lister : public OutputDev
{
  public:
    Lister(PDFDoc &document, double page_area, bool for_glyphs)
        : area(page_area), fonts(for_glyphs ? std::make_unique<Fonts>(document, bytes) : nullptr)
    {
    }

    std::string answer(pdf_listing head) const
    {
        head.picture_count = pictures.size();
        head.glyph_count = glyphs.size();
        return as_bytes(&head, 1) + as_bytes(pictures.data(), pictures.size()) +
               as_bytes(glyphs.data(), glyphs.size()) + bytes;
    }

    bool upsideDown() override { return true; }
    bool useDrawChar() override { return true; }
    bool interpretType3Chars() override { return false; }

    // poppler would break patterns and shadings into thousands of fills, unless the device says that it drew them.
    bool useTilingPatternFill() override { return true; }
    bool useShadedFills(int) override { return true; }
    bool tilingPatternFill(GfxState *, Gfx *, Catalog *, GfxTilingPattern *,
                           Parameter<&OutputDev::tilingPatternFill, 4>, int, int, int, int, double, double) override
    {
        return true;
    }
    bool functionShadedFill(GfxState *, GfxFunctionShading *) override { return true; }
    bool axialShadedFill(GfxState *, GfxAxialShading *, double, double) override { return true; }
    bool radialShadedFill(GfxState *, GfxRadialShading *, double, double) override { return true; }
    bool gouraudTriangleShadedFill(GfxState *, GfxGouraudTriangleShading *) override { return true; }
    bool patchMeshShadedFill(GfxState *, GfxPatchMeshShading *) override { return true; }

    void beginTransparencyGroup(GfxState *, Parameter<&OutputDev::beginTransparencyGroup, 1>, GfxColorSpace *, bool,
                                bool, bool) override
    {
        open_groups++;
    }
    void endTransparencyGroup(GfxState *) override { open_groups--; }

    void drawImage(GfxState *state, Object *ref, Stream *data, int width, int height, GfxImageColorMap *colours,
                   bool smooth, const int *clear_colours, bool is_inline) override
    {
        bool is_opaque =
            !clear_colours && !open_groups && state->getFillOpacity() == 1 && state->getBlendMode() == gfxBlendNormal;
        add_picture(state, is_inline ? nullptr : ref, data, width, height, is_opaque ? PDF_PICTURE_OPAQUE : 0);
        // This skips the data of a picture that stands among the page's commands.
        OutputDev::drawImage(state, ref, data, width, height, colours, smooth, clear_colours, is_inline);
    }

    void drawImageMask(GfxState *state, Object *ref, Stream *data, int width, int height, bool inverts, bool smooth,
                       bool is_inline) override
    {
        add_picture(state, nullptr, data, width, height, 0);
        OutputDev::drawImageMask(state, ref, data, width, height, inverts, smooth, is_inline);
    }

    void drawMaskedImage(GfxState *state, Object *ref, Stream *data, int width, int height, GfxImageColorMap *, bool,
                         Stream *mask, int mask_width, int mask_height, bool, bool) override
    {
        add_picture(state, ref, data, width, height, 0);
        add_picture(state, nullptr, mask, mask_width, mask_height, PDF_PICTURE_IS_MASK);
    }

    void drawSoftMaskedImage(GfxState *state, Object *ref, Stream *data, int width, int height, GfxImageColorMap *,
                             bool, Stream *mask, int mask_width, int mask_height, GfxImageColorMap *, bool) override
    {
        drawMaskedImage(state, ref, data, width, height, nullptr, false, mask, mask_width, mask_height, false, false);
    }

    void beginActualText(GfxState *, Parameter<&OutputDev::beginActualText, 1> text) override
    {
        std::vector<Unicode> characters = characters_of(text);
        actual_text = add_string(bytes, characters.data(), characters.size());
    }

    void endActualText(GfxState *) override { actual_text = 0; }

    void drawChar(GfxState *state, double x, double y, double dx, double dy, double, double, CharCode code,
                  int code_size, const Unicode *text, int length) override
    {
        if (!state->getFont())
            return;
        pdf_glyph glyph = fonts ? fonts->describe(state->getFont(), code, text, length) : pdf_glyph{};
        glyph.actual_text = actual_text;
        if (has_no_paint(state))
            glyph.flags |= PDF_GLYPH_INVISIBLE;
        double spacing = state->getCharSpace() + (code == ' ' && code_size == 1 ? state->getWordSpace() : 0);
        place(state, x, y, dx, dy, spacing, glyph);
        double shown = share_shown(state, glyph);
        if (shown < 0.85 && glyph.ink_end > glyph.ink_start && !(glyph.flags & PDF_GLYPH_INVISIBLE))
            glyph.flags |= PDF_GLYPH_CLIPPED;
        if (shown > 0)
            glyphs.push_back(glyph);
    }

  private:
    std::string bytes = std::string(1, '\0');
    std::vector<pdf_picture> pictures;
    std::vector<pdf_glyph> glyphs;
    double area;
    std::unique_ptr<Fonts> fonts;
    std::set<int> jpegs_sent; // by their objects' numbers
    uint32_t actual_text = 0;
    int open_groups = 0;

    static bool has_no_paint(GfxState *state)
    {
        enum { FILL, STROKE, BOTH };
        int mode = state->getRender() & 3;
        return !((mode == FILL || mode == BOTH) && state->getFillOpacity() > 0) &&
               !((mode == STROKE || mode == BOTH) && state->getStrokeOpacity() > 0);
    }

    // How much of the glyph's ink, or else of its cell, lies within the bounds of the clipping path.
    static double share_shown(GfxState *state, const pdf_glyph &glyph)
    {
        bool has_ink = glyph.ink_end > glyph.ink_start && !(glyph.flags & PDF_GLYPH_INVISIBLE);
        float start = has_ink ? glyph.ink_start : 0, end = has_ink ? glyph.ink_end : std::max(glyph.advance, 0.1F);
        float bottom = has_ink ? glyph.ink_bottom : 0, top = has_ink ? glyph.ink_top : 0.7F;
        double low[2], high[2], share = 1;
        state->getClipBBox(&low[0], &low[1], &high[0], &high[1]);
        for (int axis = 0; axis < 2; axis++) {
            double origin = axis ? glyph.y : glyph.x, along = glyph.along[axis], up = glyph.up[axis];
            double from = origin + fmin(start * along, end * along) + fmin(bottom * up, top * up);
            double to = origin + fmax(start * along, end * along) + fmax(bottom * up, top * up);
            share *= fmax(fmin(to, high[axis]) - fmax(from, low[axis]), 0) / (to - from);
        }
        return share;
    }

    // The pen starts at (x, y) in user space, and moves by (dx, dy), which includes `spacing`.
    void place(GfxState *state, double x, double y, double dx, double dy, double spacing, pdf_glyph &glyph) const
    {
        bool is_vertical = static_cast<int>(state->getFont()->getWMode()) != 0;
        double size = state->getFontSize() * (fonts ? fonts->em(glyph.font) : 1);
        double stretch = is_vertical ? 1 : state->getHorizScaling();
        auto to_page = [state](double across, double up, float *vector) {
            state->textTransformDelta(across, up, &across, &up);
            state->transformDelta(across, up, &across, &up);
            vector[0] = across, vector[1] = up;
        };
        // A column is described as a line that has been turned clockwise, with its glyphs' middles on its x-height.
        to_page(is_vertical ? 0 : size * stretch, is_vertical ? -size : 0, glyph.along);
        to_page(is_vertical ? size : 0, is_vertical ? 0 : size, glyph.up);
        // A Type 3 font may draw its glyphs upside down, and be used with a matrix that turns them back.
        if (state->getFont()->getType() == fontType3 && glyph.along[0] * glyph.up[1] > glyph.along[1] * glyph.up[0]) {
            glyph.up[0] *= -1, glyph.up[1] *= -1;
            std::tie(glyph.ink_bottom, glyph.ink_top) = std::pair(-glyph.ink_top, -glyph.ink_bottom);
        }
        state->transform(x, y, &x, &y);
        state->transformDelta(dx, dy, &dx, &dy);
        double lowering = is_vertical ? 0.3 : 0;
        glyph.x = x - lowering * glyph.up[0];
        glyph.y = y - lowering * glyph.up[1];
        double square = glyph.along[0] * glyph.along[0] + glyph.along[1] * glyph.along[1];
        glyph.advance =
            (dx * glyph.along[0] + dy * glyph.along[1]) / square - (is_vertical ? -spacing : spacing) / size;
        if (is_vertical)
            glyph.ink_start = glyph.ink_end = glyph.ink_bottom = glyph.ink_top = glyph.waist = 0;
    }

    // A picture fills the square from (0, 0) to (1, 1) in user space.
    void add_picture(GfxState *state, Object *ref, Stream *data, int width, int height, uint32_t flags)
    {
        const auto &matrix = state->getCTM();
        double left, top, right, bottom;
        state->getClipBBox(&left, &top, &right, &bottom);
        pdf_picture picture = {};
        picture.left = fmax(left, matrix[4] + fmin(matrix[0], 0) + fmin(matrix[2], 0));
        picture.right = fmin(right, matrix[4] + fmax(matrix[0], 0) + fmax(matrix[2], 0));
        picture.top = fmax(top, matrix[5] + fmin(matrix[1], 0) + fmin(matrix[3], 0));
        picture.bottom = fmin(bottom, matrix[5] + fmax(matrix[1], 0) + fmax(matrix[3], 0));
        picture.across = hypot(matrix[0], matrix[1]);
        picture.down = hypot(matrix[2], matrix[3]);
        picture.width = width;
        picture.height = height;
        picture.flags = flags;
        picture.glyphs_before = glyphs.size();
        bool is_large_jpeg = data->getKind() == strDCT && picture.across * picture.down >= PDF_LARGE_PICTURE * area;
        if (!fonts && is_large_jpeg && ref && ref->isRef() && jpegs_sent.size() < PDF_MOST_JPEGS &&
            jpegs_sent.insert(ref->getRefNum()).second)
            add_jpeg(data->getNextStream(), picture);
        pictures.push_back(picture);
    }

    void add_jpeg(Stream *data, pdf_picture &picture)
    {
        std::string stored;
        data->fillString(stored);
        if (bytes.size() + stored.size() > most_jpeg_bytes)
            return;
        picture.jpeg_at = bytes.size();
        picture.jpeg_size = stored.size();
        bytes += stored;
    }
};

} // namespace

std::string list_page(PDFDoc &document, int page, double unit, bool for_glyphs)
{
    pdf_listing head = {unit * document.getPageCropWidth(page), unit * document.getPageCropHeight(page)};
    if (document.getPageRotate(page) % 180 != 0)
        std::swap(head.width, head.height);
    Lister lister(document, head.width * head.height, for_glyphs);
    document.displayPage(&lister, page, 72 * unit, 72 * unit, 0, false, false, false);
    return lister.answer(head);
}
