/* Every decoder that runs inside the process. */
#include "codecs/document.h"
#include "codecs/exif.h"
#include "codecs/format.h"
#include "core/image.h"
#include "core/memory.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* Otherwise hardly any change to a PNG would get past them. */
static void mend_png_checksums(uint8_t *file, size_t size)
{
    for (size_t at = 8, length; at + 12 <= size && (length = big_endian(file + at, 4)) <= size - at - 12;
         at += 12 + length) {
        uint32_t sum = __builtin_bswap32(libdeflate_crc32(0, file + at + 4, 4 + length));
        memcpy(file + at + 8 + length, &sum, sizeof sum);
    }
}

static void read_pages(const uint8_t *file, size_t size)
{
    static ocrprep_settings *settings;
    if (!settings &&
        (ocrprep_settings_new(&settings, NULL) || ocrprep_settings_set(settings, "max-pixels", "30000", NULL)))
        abort();
    ocrprep_document *document;
    if (ocrprep_document_open_memory(file, size, settings, &document, NULL) != OCRPREP_OK)
        return;
    for (int page = MIN(ocrprep_document_page_count(document), 3); page >= 1; page--) {
        ocrprep_image *image;
        page_facts facts;
        if (document_read(document, page, &image, &facts, NULL) != OCRPREP_OK)
            continue;
        if (image->width != facts.width || image->height != facts.height || image->channels % 2 == 0)
            abort();
        ocrprep_image_free(image);
    }
    ocrprep_document_free(document);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Inside a file, a read past the end of the EXIF block would go unseen. */
    int orientation = exif_read(data, size).orientation;
    if (orientation < 0 || orientation > 8)
        abort();
    /* A PDF would only exercise poppler, in a child process. */
    if (memmem(data, size, "%PDF-", 5))
        return 0;
    uint8_t *file = memcpy(alloc_array(size, 1), data, size);
    if (BYTES_AT(file, size, 0, "\x89PNG"))
        mend_png_checksums(file, size);
    read_pages(file, size);
    free(file);
    return 0;
}
