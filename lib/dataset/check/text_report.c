#include <stdlib.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "dataset/check/check.h"

#define EXAMPLES_SHOWN 3
#define BAR_WIDTH 40
#define CHARACTERS_A_ROW 10
/* Of more characters than twice this, the commonest and the rarest are shown. */
#define CHARACTERS_AT_AN_END 100

/* Names and labels must not be able to steer the terminal. */
static void add_harmless(buffer *out, const char *text)
{
    while (*text) {
        const char *start = text;
        int32_t character = utf8_next(&text);
        if (character < ' ' || (character >= 0x7F && character < 0xA0))
            buffer_printf(out, "\\x%02x", character < 0 ? (unsigned char)*start : character);
        else
            buffer_add(out, start, text - start);
    }
}

static void add_findings(buffer *out, const ocrprep_check *check)
{
    for (int kind = 0; kind < FINDING_KINDS; kind++) {
        const finding_tally *tally = &check->findings[kind];
        if (!tally->count)
            continue;
        buffer_printf(out, "\n%s: %zu\n  %s\n", finding_words[kind].title, tally->count,
                      finding_words[kind].consequence);
        for (size_t i = 0; i < MIN(tally->example_count, EXAMPLES_SHOWN); i++) {
            buffer_add_text(out, "    ");
            add_harmless(out, tally->examples[i].name);
            buffer_add_text(out, ": ");
            add_harmless(out, tally->examples[i].detail);
            buffer_add_char(out, '\n');
        }
        if (tally->count > EXAMPLES_SHOWN)
            buffer_printf(out, "    and %zu more (--list names all)\n", tally->count - EXAMPLES_SHOWN);
    }
    if (!ocrprep_check_finding_count(check))
        buffer_add_text(out, "\nNothing would be lost within the limits that were checked.\n");
}

static void add_lengths(buffer *out, const ocrprep_check *check)
{
    const histogram *bins = &check->lengths;
    histogram_span span = histogram_used(bins);
    buffer_printf(out, "\nLabel lengths (the longest is %zu)\n", check->longest);
    for (int bin = span.first; bin < span.end; bin++) {
        size_t start = out->size;
        buffer_add_text(out, "  ");
        histogram_add_range(out, bins, bin);
        buffer_printf(out, "%*zu ", MAX(18 - (int)(out->size - start), 1), bins->counts[bin]);
        for (size_t i = 0; i < (bins->counts[bin] * BAR_WIDTH + span.most - 1) / span.most; i++)
            buffer_add_char(out, '#');
        buffer_add_char(out, '\n');
    }
}

static void add_characters(buffer *out, const ocrprep_check *check)
{
    size_t count;
    character_count *ranked = check_ranked_characters(check, &count);
    out->failed |= !ranked;
    buffer_printf(out, "\nCharacters (%zu different)", count);
    for (size_t i = 0, shown = 0; ranked && i < count; i++, shown++) {
        if (i == CHARACTERS_AT_AN_END && count > 2 * i) {
            buffer_printf(out, "\n  and %zu more (--html shows all), down to the rarest:", count - 2 * i);
            i = count - i;
        }
        buffer_add_text(out, shown % CHARACTERS_A_ROW ? "   " : "\n  ");
        add_visible_character(out, ranked[i].character);
        buffer_printf(out, " %zu", ranked[i].count);
    }
    buffer_add_char(out, '\n');
    free(ranked);
}

ocrprep_status ocrprep_check_text(const ocrprep_check *check, char **report, ocrprep_error *error)
{
    buffer out = {0};
    check_add_overview(&out, check);
    buffer_add_char(&out, '\n');
    check_add_limits(&out, check);
    buffer_add_char(&out, '\n');
    add_findings(&out, check);
    if (check->samples > check->unlabelled && !check->reads_pages) {
        add_lengths(&out, check);
        add_characters(&out, check);
    }
    return report_finish(&out, report, error);
}
