#include "labels/texts/pdf/characters.h"

#include <fribidi.h>
#include <string.h>
#include <utf8proc.h>

#include "core/memory.h"
#include "core/utf8.h"

#define SOFT_HYPHEN 0xAD
/* Adobe's names for small capitals and old-style digits stand for private codes, which are this far above ASCII. */
#define ADOBE_VARIANTS 0xF700

static const char *const tex_names[][2] = {
    {"prime", "′"},
    {"lscript", "ℓ"},
    {"epsilon1", "ε"},
    {"pi1", "ϖ"},
    {"rho1", "ϱ"},
    {"negationslash", "\u0338"},
    {"vector", "\u20D7"},
    {"owner", "∋"},
    {"angbracketleft", "⟨"},
    {"angbracketright", "⟩"},
    {"bardbl", "‖"},
    {"floorleft", "⌊"},
    {"floorright", "⌋"},
    {"ceilingleft", "⌈"},
    {"ceilingright", "⌉"},
    {"lessmuch", "≪"},
    {"greatermuch", "≫"},
    {"similarequal", "≃"},
    {"equivasymptotic", "≍"},
    {"circledot", "⊙"},
    {"circleminus", "⊖"},
    {"circledivide", "⊘"},
    {"diamondmath", "⋄"},
    {"precedesequal", "⪯"},
    {"followsequal", "⪰"},
    {"follows", "≻"},
    {"turnstileleft", "⊢"},
    {"turnstileright", "⊣"},
    {"latticetop", "⊤"},
    {"triangleleft", "◁"},
    {"triangleright", "▷"},
    {"star", "⋆"},
    {"flat", "♭"},
    {"natural", "♮"},
    {"sharp", "♯"},
    {"planckover2pi1", "ℏ"},
    {"visiblespace", "␣"},
    {"square", "□"},
    {"squaresolid", "■"},
    {"check", "✓"},
};

int32_t first_character(const char *text)
{
    return *text ? utf8_next(&text) : 0;
}

bool is_combining(int32_t character)
{
    return utf8proc_category(character) == UTF8PROC_CATEGORY_MN || utf8proc_category(character) == UTF8PROC_CATEGORY_ME;
}

bool is_arabic_letter(int32_t character)
{
    return utf8proc_get_property(character)->bidi_class == UTF8PROC_BIDI_CLASS_AL &&
           utf8proc_category(character) == UTF8PROC_CATEGORY_LO;
}

bool letters_would_join(const char *first, const char *second)
{
    int32_t last = 0;
    while (*first) {
        int32_t character = utf8_next(&first);
        last = is_combining(character) ? last : character;
    }
    return fribidi_get_joining_type((FriBidiChar)last) & FRIBIDI_MASK_JOINS_LEFT &&
           fribidi_get_joining_type((FriBidiChar)first_character(second)) & FRIBIDI_MASK_JOINS_RIGHT;
}

const char *text_of_tex_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(tex_names) && *name; i++)
        if (strcmp(name, tex_names[i][0]) == 0)
            return tex_names[i][1];
    return NULL;
}

static bool is_adobe_variant(int32_t character)
{
    int32_t plain = character - ADOBE_VARIANTS;
    return (plain >= '0' && plain <= '9') || (plain >= 'a' && plain <= 'z');
}

bool text_is_known(const char *text)
{
    if (!*text)
        return false;
    while (*text) {
        int32_t character = utf8_next(&text);
        utf8proc_category_t category = utf8proc_category(character);
        if (character == 0xFFFD || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CN ||
            (category == UTF8PROC_CATEGORY_CO && !is_adobe_variant(character)))
            return false;
    }
    return true;
}

int32_t mark_of_accent(const char *text)
{
    static const int32_t marks[][2] = {
        {'`', 0x300},   {0xB4, 0x301},  {'^', 0x302},   {0x2C6, 0x302}, {'~', 0x303},  {0x2DC, 0x303},
        {0xAF, 0x304},  {0x2C9, 0x304}, {0x2D8, 0x306}, {0x2D9, 0x307}, {0xA8, 0x308}, {0x2DA, 0x30A},
        {0x2DD, 0x30B}, {0x2C7, 0x30C}, {0xB8, 0x327},  {0x2DB, 0x328},
    };
    int32_t character = *text ? utf8_next(&text) : 0;
    for (size_t i = 0; i < COUNT_OF(marks) && !*text; i++)
        if (character == marks[i][0])
            return marks[i][1];
    return 0;
}

bool is_drawn_out_of_order(const char *text, bool has_width)
{
    /* The vowels that stand to the left of their consonant, from Devanagari to Khmer. */
    static const int32_t vowels[] = {0x93F, 0x9BF, 0x9C7, 0x9C8, 0xA3F, 0xABF,  0xB47,  0xBC6,  0xBC7,  0xBC8, 0xD46,
                                     0xD47, 0xD48, 0xDD9, 0xDDA, 0xDDB, 0x1031, 0x103C, 0x17C1, 0x17C2, 0x17C3};
    int32_t first = first_character(text);
    for (size_t i = 0; i < COUNT_OF(vowels); i++)
        if (first == vowels[i])
            return true;
    /* An R that starts a syllable becomes a hook over the syllable's end. */
    return !has_width && first >= 0x900 && first < 0xE00 && utf8proc_category(first) == UTF8PROC_CATEGORY_LO;
}

const char *bracket_facing(const char *text, bool faces_right)
{
    static const char *const pairs[][2] = {{")", "("}, {"]", "["}, {"}", "{"}, {">", "<"}, {"»", "«"}, {"›", "‹"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (strcmp(text, pairs[i][0]) == 0 || strcmp(text, pairs[i][1]) == 0)
            return pairs[i][faces_right];
    return text;
}

/* Unicode keeps these for old encodings: ligatures, the joined forms of Arabic, and the radicals that fonts' maps often
 * name in place of the Chinese characters that share their glyphs. The ligatures of whole phrases are typed as such. */
static bool is_presentation_form(int32_t character)
{
    return (character >= 0xFB00 && character <= 0xFDF2) || (character >= 0xFE70 && character <= 0xFEFC) ||
           (character >= 0x2F00 && character <= 0x2FD5);
}

void add_plain_text(buffer *out, const char *text)
{
    while (*text) {
        int32_t character = utf8_next(&text), parts[8] = {character};
        utf8proc_ssize_t count = 1;
        if (character == SOFT_HYPHEN) /* one that is drawn is a hyphen */
            parts[0] = '-';
        else if (character == 0xFB05) /* the long s would become a round one */
            parts[0] = 0x17F, parts[count++] = 't';
        else if (is_adobe_variant(character))
            parts[0] -= ADOBE_VARIANTS;
        else if (is_presentation_form(character)) {
            count =
                utf8proc_decompose_char(character, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, NULL);
            count = utf8proc_normalize_utf32(parts, CLAMP(count, 0, (int)COUNT_OF(parts)),
                                             UTF8PROC_COMPOSE | UTF8PROC_STABLE);
        }
        /* The forms of Arabic's vowel marks come with a space to stand on. */
        for (utf8proc_ssize_t i = count > 1 && parts[0] == ' '; i < count; i++)
            utf8_add(out, parts[i]);
    }
}
