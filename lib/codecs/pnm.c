/* PBM, PGM and PPM, plain and raw. Images that follow each other in a file, as pdftoppm prints them, are pages. */
#include "codecs/deep.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct pnm_header {
    bool plain, bitmap;
    int channels;
    uint32_t width, height, most;
    const uint8_t *samples;
} pnm_header;

typedef struct pnm_state {
    pnm_header *items;
    size_t count, capacity;
} pnm_state;

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

static bool is_space(uint8_t byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

static void skip_comment(cursor *text)
{
    if (text->at < text->end && *text->at == '#')
        while (text->at < text->end && *text->at != '\n' && *text->at != '\r')
            text->at++;
}

static void skip_blanks(cursor *text)
{
    for (skip_comment(text); text->at < text->end && is_space(*text->at); skip_comment(text))
        text->at++;
}

/* A plain bitmap's samples are single digits, with no need of a space between them. */
static ocrprep_status take_number(cursor *text, bool one_digit, uint32_t *number, ocrprep_error *error)
{
    skip_blanks(text);
    if (text->at == text->end)
        return FAIL_CUT_OFF(error, "PNM");
    if (!is_digit(*text->at))
        return FAIL_DAMAGED(error, "PNM", "a number is missing");
    uint64_t value = 0;
    do
        value = MIN(value * 10 + (*text->at - '0'), UINT32_MAX);
    while (++text->at < text->end && is_digit(*text->at) && !one_digit);
    *number = (uint32_t)value;
    return OCRPREP_OK;
}

static bool is_pnm(const uint8_t *head, size_t size)
{
    if (size < 3 || head[0] != 'P' || head[1] < '1' || head[1] > '6' || !(is_space(head[2]) || head[2] == '#'))
        return false;
    cursor text = {head + 2, head + size};
    skip_blanks(&text);
    return text.at == text.end || is_digit(*text.at);
}

static ocrprep_status take_header(cursor *text, pnm_header *header, ocrprep_error *error)
{
    int kind = text->at[1] - '1';
    *header = (pnm_header){.plain = kind < 3, .bitmap = kind % 3 == 0, .channels = kind % 3 == 2 ? 3 : 1, .most = 1};
    text->at += 2;
    TRY(take_number(text, false, &header->width, error));
    TRY(take_number(text, false, &header->height, error));
    if (!header->bitmap)
        TRY(take_number(text, false, &header->most, error));
    skip_comment(text);
    if (text->at == text->end)
        return FAIL_CUT_OFF(error, "PNM");
    if (header->most < 1 || header->most > UINT16_MAX)
        return FAIL_DAMAGED(error, "PNM", "its largest value is not from 1 to 65535");
    header->samples = ++text->at;
    return OCRPREP_OK;
}

static int sample_bits(const pnm_header *header)
{
    return header->bitmap ? 1 : header->most > 255 ? 16 : 8;
}

/* For a plain image, the least that a row can take. */
static size_t row_size(const pnm_header *header)
{
    size_t samples = (size_t)header->width * header->channels;
    return header->plain ? samples : (samples * sample_bits(header) + 7) / 8;
}

static bool fits(const pnm_header *header, const uint8_t *end, size_t *size)
{
    return size_multiply(row_size(header), header->height, size) && *size <= (size_t)(end - header->samples);
}

static ocrprep_status open_pnm(ocrprep_document *document, ocrprep_error *error)
{
    pnm_state *images = document->state;
    cursor text = {document->bytes, document->bytes + document->size};
    do {
        pnm_header *header = LIST_ADD(images);
        if (!header)
            return FAIL_MEMORY(error);
        TRY(document_set_page_count(document, (int64_t)images->count, error));
        TRY(take_header(&text, header, error));
        size_t size;
        if (!fits(header, text.end, &size))
            return OCRPREP_OK; /* that page alone fails */
        text.at += header->plain ? 0 : size;
        for (skip_blanks(&text); header->plain && text.at < text.end && is_digit(*text.at); skip_blanks(&text))
            text.at++;
    } while (is_pnm(text.at, text.end - text.at));
    if (text.at < text.end)
        snprintf(document->warning, sizeof document->warning, "%td bytes after the last image were not read",
                 text.end - text.at);
    return OCRPREP_OK;
}

/* Into `deep` if that is not NULL, and otherwise into the page's image. In a bitmap, 1 is ink. */
static void store(const pnm_header *header, uint32_t sample, size_t index, uint16_t *deep, stored_page *page)
{
    if (deep)
        deep[index] = (uint16_t)MIN(sample, header->most);
    else
        page->image->pixels[index] = header->bitmap ? (sample ? 0 : 255) : scale_sample(sample, header->most);
}

static ocrprep_status read_plain(const pnm_header *header, cursor text, uint16_t *deep, stored_page *page,
                                 ocrprep_error *error)
{
    uint32_t sample = 0;
    for (size_t i = 0; i < (size_t)header->width * header->height * header->channels; i++) {
        TRY(take_number(&text, header->bitmap, &sample, error));
        store(header, sample, i, deep, page);
    }
    /* A cut inside the last number looks the same as a file saved without its last line end. */
    if (text.at == text.end && sample > 0 && sample <= header->most / 10)
        page_add_warning(page, "the file has no last line end, so its last pixel may be cut off");
    return OCRPREP_OK;
}

static ocrprep_status read_samples(const pnm_header *header, cursor text, uint16_t *deep, stored_page *page,
                                   ocrprep_error *error)
{
    if (header->plain)
        return read_plain(header, text, deep, page, error);
    const int bits = sample_bits(header);
    const size_t count = (size_t)header->width * header->channels;
    for (size_t y = 0; y < header->height; y++) {
        const uint8_t *from = header->samples + y * row_size(header);
        if (header->most == 255)
            memcpy(image_row(page->image, (int)y), from, count);
        else
            for (size_t i = 0; i < count; i++)
                store(header, packed_sample(from, i, bits), y * count + i, deep, page);
    }
    return OCRPREP_OK;
}

static ocrprep_status read_deep(const pnm_header *header, cursor text, stored_page *page, ocrprep_error *error)
{
    uint16_t *deep = alloc_array((size_t)header->width * header->height, header->channels * sizeof *deep);
    ocrprep_status status = deep ? read_samples(header, text, deep, page, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = page_from_deep(page, deep, header->channels, header->most, error);
    free(deep);
    return status;
}

static ocrprep_status read_pnm(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    const pnm_state *images = document->state;
    const pnm_header *header = &images->items[index];
    cursor text = {header->samples, document->bytes + document->size};
    TRY(page_admit(document, page, header->width, header->height, error));
    if (page->header_only)
        return OCRPREP_OK;
    size_t size;
    if (!fits(header, text.end, &size))
        return FAIL_CUT_OFF(error, "PNM");
    if (sample_bits(header) == 16)
        return read_deep(header, text, page, error);
    TRY(page_allocate(page, header->channels, error));
    return read_samples(header, text, NULL, page, error);
}

static void close_pnm(void *state)
{
    free(((pnm_state *)state)->items);
}

const image_format pnm_format = {
    "PNM",
    ".pbm .pgm .ppm .pnm ",
    is_pnm,
    .open = open_pnm,
    .read = read_pnm,
    .close = close_pnm,
    .state_size = sizeof(pnm_state),
};
