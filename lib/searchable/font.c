#include "searchable/font.h"

#include <stdio.h>

#include "core/memory.h"

#define LOW (0x10000 - FONT_DESCENT) /* the box's bottom, as a 16-bit number */
#define TOP FONT_ASCENT
#define WIDE FONT_ADVANCE

/* TrueType's tables, in 16-bit words. Glyph 0 is empty, and glyph 1 is the box. */
static const uint16_t glyf[] = {
    1,   0,       LOW,    WIDE,
    TOP,                                     /* one contour, and its bounds */
    3,   0,       0x0101, 0x0101,            /* it ends at point 3; no instructions; each point is on the curve */
    0,   0,       WIDE,   0,                 /* the steps in x, */
    LOW, FONT_EM, 0,      0x10000 - FONT_EM, /* and in y */
};
static const uint16_t head[] = {
    1, 0,   1,    0,   0, 0, 0x5F0F, 0x3CF5, 3, FONT_EM, /* version, revision, checksum, magic number, flags, units */
    0, 0,   0,    0,   0, 0, 0,      0,                  /* two dates */
    0, LOW, WIDE, TOP, 0, 1, 2,      0,      0, /* bounds, style, least size, direction, short offsets, format */
};
static const uint16_t hhea[] = {1, 0, TOP, LOW, 0, WIDE, 0, 0, WIDE, 1, 0, 0, 0, 0, 0, 0, 0, 2};
static const uint16_t hmtx[] = {WIDE, 0, WIDE, 0};
static const uint16_t loca[] = {0, 0, COUNT_OF(glyf)};
static const uint16_t maxp[] = {1, 0, 2, 4, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0};

static const struct {
    const char *tag;
    const uint16_t *words;
    size_t count;
} tables[] = {
    {"glyf", glyf, COUNT_OF(glyf)}, {"head", head, COUNT_OF(head)}, {"hhea", hhea, COUNT_OF(hhea)},
    {"hmtx", hmtx, COUNT_OF(hmtx)}, {"loca", loca, COUNT_OF(loca)}, {"maxp", maxp, COUNT_OF(maxp)},
};

static void add_word(buffer *out, uint32_t word)
{
    buffer_add(out, (uint8_t[]){(uint8_t)(word >> 8), (uint8_t)word}, 2);
}

static void add_long(buffer *out, uint32_t value)
{
    add_word(out, value >> 16);
    add_word(out, value);
}

/* Each table is padded to whole 32-bit numbers, whose sum is its checksum. */
static void add_truetype(buffer *out)
{
    static const uint16_t header[] = {1, 0, COUNT_OF(tables), 64, 2, 16 * COUNT_OF(tables) - 64};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        add_word(out, header[i]);
    uint32_t offset = sizeof header + 16 * COUNT_OF(tables);
    for (size_t t = 0; t < COUNT_OF(tables); t++) {
        uint32_t sum = 0;
        for (size_t i = 0; i < tables[t].count; i++)
            sum += (uint32_t)tables[t].words[i] << (i % 2 ? 0 : 16);
        buffer_add_text(out, tables[t].tag);
        add_long(out, sum);
        add_long(out, offset);
        add_long(out, 2 * tables[t].count);
        offset += (tables[t].count + 1) / 2 * 4;
    }
    for (size_t t = 0; t < COUNT_OF(tables); t++)
        for (size_t i = 0; i < (tables[t].count + 1) / 2 * 2; i++)
            add_word(out, i < tables[t].count ? tables[t].words[i] : 0);
}

/* A range may vary in its last byte only, and a section may hold up to 100 ranges. */
static void add_unicode_map(buffer *out, int plane)
{
    enum { RANGES = 256, SECTION = 8, FIRST_SURROGATES = 0xD8 };
    buffer_printf(out,
                  "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
                  "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
                  "/CMapName /OcrprepPlane%d def\n/CMapType 2 def\n"
                  "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n",
                  plane);
    for (unsigned first = 0; first < RANGES; first += SECTION) {
        if (plane == 0 && first == FIRST_SURROGATES)
            continue;
        buffer_printf(out, "%d beginbfrange\n", SECTION);
        for (unsigned high = first; high < first + SECTION; high++) {
            buffer_printf(out, "<%02X00> <%02XFF> <", high, high);
            font_add_utf16(out, plane << 16 | (int)high << 8);
            buffer_add_text(out, ">\n");
        }
        buffer_add_text(out, "endbfrange\n");
    }
    buffer_add_text(out, "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n");
}

void font_add_utf16(buffer *out, int32_t character)
{
    if (character < 0x10000)
        buffer_printf(out, "%04X", (unsigned)character);
    else
        buffer_printf(out, "%04X%04X", 0xD800U + ((character - 0x10000) >> 10), 0xDC00U + (character & 0x3FF));
}

static qpdf_oh add_objects(qpdf_data pdf, const buffer *program, const buffer *glyphs, const buffer *unicode)
{
    char text[300];
    snprintf(text, sizeof text,
             "<< /Type /FontDescriptor /FontName /OcrprepText /Flags 5 /FontBBox [0 -%d %d %d] /ItalicAngle 0 "
             "/Ascent %d /Descent -%d /CapHeight %d /StemV 80 >>",
             FONT_DESCENT, FONT_ADVANCE, FONT_ASCENT, FONT_ASCENT, FONT_DESCENT, FONT_ASCENT);
    qpdf_oh descriptor = libqpdf.qpdf_oh_parse(pdf, text);
    snprintf(text, sizeof text, "<< /Length1 %zu >>", program->size);
    libqpdf.qpdf_oh_replace_key(pdf, descriptor, "/FontFile2", pdf_new_stream(pdf, text, program));

    snprintf(text, sizeof text,
             "<< /Type /Font /Subtype /CIDFontType2 /BaseFont /OcrprepText /DW %d "
             "/CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>",
             FONT_ADVANCE);
    qpdf_oh shapes = libqpdf.qpdf_oh_parse(pdf, text);
    libqpdf.qpdf_oh_replace_key(pdf, shapes, "/FontDescriptor", libqpdf.qpdf_make_indirect_object(pdf, descriptor));
    libqpdf.qpdf_oh_replace_key(pdf, shapes, "/CIDToGIDMap", pdf_new_stream(pdf, "<< >>", glyphs));

    qpdf_oh font = libqpdf.qpdf_oh_parse(
        pdf, "<< /Type /Font /Subtype /Type0 /BaseFont /OcrprepText /Encoding /Identity-H /DescendantFonts [] >>");
    libqpdf.qpdf_oh_append_item(pdf, libqpdf.qpdf_oh_get_key(pdf, font, "/DescendantFonts"),
                                libqpdf.qpdf_make_indirect_object(pdf, shapes));
    libqpdf.qpdf_oh_replace_key(pdf, font, "/ToUnicode", pdf_new_stream(pdf, "<< >>", unicode));
    return libqpdf.qpdf_make_indirect_object(pdf, font);
}

ocrprep_status font_add(qpdf_data pdf, int plane, qpdf_oh *font, ocrprep_error *error)
{
    buffer program = {0}, glyphs = {0}, unicode = {0};
    add_truetype(&program);
    for (int code = 0; code < 0x10000; code++)
        add_word(&glyphs, 1);
    add_unicode_map(&unicode, plane);
    ocrprep_status status = program.failed || glyphs.failed || unicode.failed ? FAIL_MEMORY(error) : OCRPREP_OK;
    if (status == OCRPREP_OK) {
        *font = add_objects(pdf, &program, &glyphs, &unicode);
        status = pdf_status(pdf, error);
    }
    buffer_free(&program);
    buffer_free(&glyphs);
    buffer_free(&unicode);
    return status;
}
