/* TIFF: which directories are pages, and what their tags say. */
#include "codecs/tiff_file.h"

#include <stdio.h>
#include <stdlib.h>

/* Where each page's directory is, so that reading a page does not walk past all before it. */
typedef struct tiff_state {
    uint64_t *items;
    size_t count, capacity;
} tiff_state;

static bool is_marked_as_preview(const tiff_file *file)
{
    return tiff_long(file, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

/* A directory that cannot be read is still a page, so that its failure is reported by number. */
static ocrprep_status list_pages(tiff_file *file, ocrprep_document *document, ocrprep_error *error)
{
    tiff_state *pages = document->state;
    uint32_t page_width = 0;
    int previews = 0;
    for (uint64_t last = 0; !libtiff.TIFFLastDirectory(file->tiff);) {
        bool readable = libtiff.TIFFReadDirectory(file->tiff);
        uint64_t offset = libtiff.TIFFCurrentDirOffset(file->tiff);
        if (offset == last)
            return FAIL_DAMAGED(error, "TIFF", "its list of pages runs in a circle");
        last = offset;
        TRY(document_set_page_count(document, (int64_t)pages->count + previews + 1, error));
        uint32_t width = readable ? tiff_long(file, TIFFTAG_IMAGEWIDTH) : 0;
        if (readable && is_marked_as_preview(file) && width < page_width) {
            previews++;
            continue;
        }
        page_width = width;
        uint64_t *added = LIST_ADD(pages);
        if (!added)
            return FAIL_MEMORY(error);
        *added = offset;
    }
    if (previews > 0)
        snprintf(document->warning, sizeof document->warning, "left out %d reduced %s of the file's pages", previews,
                 previews == 1 ? "copy" : "copies");
    return document_set_page_count(document, (int64_t)pages->count, error);
}

static ocrprep_status open_tiff(ocrprep_document *document, ocrprep_error *error)
{
    tiff_file file;
    TRY(tiff_file_open(document, &file, error));
    ocrprep_status status = list_pages(&file, document, error);
    tiff_file_close(&file);
    return status;
}

static void read_resolution(const tiff_file *file, stored_page *page)
{
    float across, down;
    if (!libtiff.TIFFGetField(file->tiff, TIFFTAG_XRESOLUTION, &across) ||
        !libtiff.TIFFGetField(file->tiff, TIFFTAG_YRESOLUTION, &down) || !(across > 0 && down > 0))
        return;
    page->pixel_aspect = (double)across / down;
    page->facts.dpi = dpi_of(across, tiff_short(file, TIFFTAG_RESOLUTIONUNIT, UNIT_INCH));
}

/* libtiff's fax and JPEG decoders complain of damage, make up pixels and report success. */
static bool lost_pixels(const tiff_file *file, int rows)
{
    int complaints = file->errors.count + file->warnings.count;
    switch (tiff_short(file, TIFFTAG_COMPRESSION, COMPRESSION_NONE)) {
    case COMPRESSION_CCITTFAX3: /* starts afresh after a bad line, and received faxes often have a few */
        return complaints > rows / 10;
    case COMPRESSION_CCITTFAX4: /* codes each line against the last, so one fault spoils the rest */
        return complaints > 0;
    default:
        return file->errors.count > 0 || strcasestr(file->warnings.first, "premature end");
    }
}

static ocrprep_status read_directory(tiff_file *file, uint64_t offset, stored_page *page, ocrprep_error *error)
{
    /* libtiff passes over a tag whose value is past the end, though it may be the palette or the resolution. */
    if (!libtiff.TIFFSetSubDirectory(file->tiff, offset) || file->cut_off)
        return tiff_file_failure(file, error);
    page->facts.orientation = CLAMP(tiff_short(file, TIFFTAG_ORIENTATION, 1), 1, 8);
    read_resolution(file, page);
    if (is_marked_as_preview(file))
        page_add_warning(page, "the file marks this page as a preview, as a camera's raw file does");
    TRY(page_admit(file->document, page, tiff_long(file, TIFFTAG_IMAGEWIDTH), tiff_long(file, TIFFTAG_IMAGELENGTH),
                   error));
    if (page->header_only)
        return OCRPREP_OK;

    file->errors = file->warnings = (tiff_messages){0};
    TRY(tiff_read_pixels(file, page, error));
    if (lost_pixels(file, page->facts.stored_height))
        return tiff_file_failure(file, error);
    if (*tiff_file_complaint(file))
        page_add_warning(page, "the page may be damaged: libtiff says \"%s\"", tiff_file_complaint(file));
    return OCRPREP_OK;
}

static ocrprep_status read_tiff(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    const tiff_state *pages = document->state;
    tiff_file file;
    TRY(tiff_file_open(document, &file, error));
    ocrprep_status status = read_directory(&file, pages->items[index], page, error);
    tiff_file_close(&file);
    return status;
}

static void close_tiff(void *state)
{
    free(((tiff_state *)state)->items);
}

static bool is_tiff(const uint8_t *head, size_t size)
{
    return BYTES_AT(head, size, 0, "II*\0") || BYTES_AT(head, size, 0, "MM\0*") || BYTES_AT(head, size, 0, "II+\0") ||
           BYTES_AT(head, size, 0, "MM\0+");
}

const image_format tiff_format = {
    "TIFF",
    ".tif .tiff ",
    is_tiff,
    .seeks = true,
    .open = open_tiff,
    .read = read_tiff,
    .close = close_tiff,
    .state_size = sizeof(tiff_state),
};
