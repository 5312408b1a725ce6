/* decode_pages FILE raw|png|jpg [SETTINGS]
 * Prints a line of JSON for each selected page, and writes its pixels to page-N.raw, .png or .jpg. */
#include "codecs/document.h"
#include "core/file.h"
#include "core/image.h"
#include "store/disk.h"
#include "support/test.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

static void print(json_t *record)
{
    json_dumpf(record, stdout, 0);
    putchar('\n');
    json_decref(record);
}

static void print_failure(int page, const ocrprep_error *error)
{
    print(json_pack("{si si ss}", "page", page, "status", error->status, "error", error->message));
}

static ocrprep_status decode_page(ocrprep_document *document, int page, const char *extension, ocrprep_error *error)
{
    ocrprep_image *image;
    page_facts facts;
    TRY(document_read(document, page, &image, &facts, error));
    char path[64];
    snprintf(path, sizeof path, "page-%d.%s", page, extension);
    ocrprep_status status = strcmp(extension, "raw") == 0
                                ? disk_replace(path, image->pixels, image->stride * image->height, error)
                                : ocrprep_image_save(ocrprep_image_view(image), path, error);
    if (status == OCRPREP_OK)
        print(json_pack("{si s[iii] sb sf ss}", "page", page, "shape", image->width, image->height, image->channels,
                        "is_scan", facts.is_scan, "dpi", facts.dpi + 72 * facts.pixels_per_point, "warning",
                        facts.warning));
    ocrprep_image_free(image);
    return status;
}

int main(int count, char **arguments)
{
    if (count < 3)
        return 2;
    ocrprep_settings *settings = test_settings(count > 3 ? arguments[3] : "");
    ocrprep_document *document;
    ocrprep_error error;
    if (ocrprep_document_open(arguments[1], settings, &document, &error) != OCRPREP_OK)
        print_failure(0, &error);
    for (int page = 1; document && page <= ocrprep_document_page_count(document); page++)
        if (ocrprep_document_selects(document, page) && decode_page(document, page, arguments[2], &error) != OCRPREP_OK)
            print_failure(page, &error);
    ocrprep_document_free(document);
    ocrprep_settings_free(settings);
    return 0;
}
