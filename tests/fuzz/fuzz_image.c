/* Every decoder that runs inside the process. */
#include "codecs/document.h"
#include "core/image.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static ocrprep_settings *settings;
    if (!settings &&
        (ocrprep_settings_new(&settings, NULL) || ocrprep_settings_set(settings, "max-pixels", "300000", NULL)))
        abort();
    ocrprep_document *document;
    /* A PDF would only exercise poppler, in a child process. */
    if (memmem(data, size, "%PDF-", 5) || ocrprep_document_open_memory(data, size, settings, &document, NULL))
        return 0;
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
    return 0;
}
