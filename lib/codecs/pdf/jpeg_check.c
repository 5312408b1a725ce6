#include "codecs/pdf/jpeg_check.h"

#define START_OF_IMAGE "\xff\xd8"
#define END_OF_IMAGE "\xff\xd9"

/* Scanners that stream a page leave too great a height in its JPEG header, and poppler goes by the PDF's own. Nothing
 * can be told of such a picture. Any other header that libjpeg refuses leaves the picture blank. */
static ocrprep_status decode_picture(const ocrprep_document *pdf, const buffer *bytes, const pdf_picture *listed,
                                     stored_page *picture, ocrprep_error *error)
{
    const char *start = memmem(bytes->data, bytes->size, START_OF_IMAGE, strlen(START_OF_IMAGE));
    if (!start)
        return FAIL_DAMAGED(error, "JPEG", "its start is missing");
    size_t size = bytes->data + bytes->size - start;
    ocrprep_document jpeg = {&jpeg_format, pdf->settings, (const uint8_t *)start, size, .descriptor = -1};
    stored_page header = {.header_only = true, .pixel_aspect = 1};
    ocrprep_status status = jpeg_format.read(&jpeg, 0, &header, error);
    if (status != OCRPREP_OK)
        return status == OCRPREP_TOO_LARGE || strstr(error->message, "image dimension") ? OCRPREP_OK : status;
    bool as_listed =
        header.facts.stored_width == (int)listed->width && header.facts.stored_height == (int)listed->height;
    return as_listed ? jpeg_format.read(&jpeg, 0, picture, error) : OCRPREP_OK;
}

static ocrprep_status check_picture(const ocrprep_document *pdf, const char *data, const pdf_picture *listed,
                                    stored_page *page, ocrprep_error *error)
{
    buffer bytes = {0};
    buffer_add(&bytes, data, listed->jpeg_size);
    stored_page picture = {.pixel_aspect = 1};
    /* Some writers leave off only the end mark. That costs poppler one row of blocks at most. */
    size_t half = bytes.size / 2;
    if (!memmem(buffer_text(&bytes) + half, bytes.size - half, END_OF_IMAGE, strlen(END_OF_IMAGE))) {
        page_add_warning(&picture, "the JPEG data has no end mark, so its last rows may be blank");
        buffer_add_text(&bytes, END_OF_IMAGE);
    }
    ocrprep_error fault;
    ocrprep_status status = buffer_status(&bytes, &fault);
    if (status == OCRPREP_OK)
        status = decode_picture(pdf, &bytes, listed, &picture, &fault);
    ocrprep_image_free(picture.image);
    buffer_free(&bytes);

    if (status != OCRPREP_OK && (page->facts.is_scan || status == OCRPREP_NO_MEMORY))
        return FAIL(error, status, "a picture on the page: %s", fault.message);
    if (status != OCRPREP_OK || picture.facts.warning[0])
        page_add_warning(page, "a picture on the page: %s",
                         status != OCRPREP_OK ? fault.message : picture.facts.warning);
    return OCRPREP_OK;
}

ocrprep_status pdf_check_jpegs(const ocrprep_document *document, const pdf_contents *contents, stored_page *page,
                               ocrprep_error *error)
{
    for (size_t i = 0; i < contents->picture_count; i++) {
        const pdf_picture *picture = &contents->pictures[i];
        if (picture->jpeg_size == 0)
            continue;
        if ((double)picture->width * picture->height > (double)document->settings.max_pixels)
            page_add_warning(page, "a JPEG picture was not checked for damage: it is past --max-pixels");
        else
            TRY(check_picture(document, contents->bytes + picture->jpeg_at, picture, page, error));
    }
    return OCRPREP_OK;
}
