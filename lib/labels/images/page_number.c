#include "labels/images/page_number.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "ocrprep/codecs.h"

static bool may_have_pages(const char *image)
{
    const char *extension = path_extension(image);
    return !*extension || strncasecmp(extension, ".tif", 4) == 0 || strcasecmp(extension, ".pdf") == 0;
}

/* Leaves `count` at -1 if it cannot be known. A file that does not open is reported when its page is read. */
static ocrprep_status count_pages(page_numberer *numberer, const label_item *item, const ocrprep_settings *settings,
                                  ocrprep_error *error)
{
    if (numberer->count)
        return OCRPREP_OK;
    numberer->count = may_have_pages(numberer->image) ? -1 : 1;
    if (numberer->count == 1 || item->missing)
        return OCRPREP_OK;
    ocrprep_document *document;
    ocrprep_status status = ocrprep_document_open(numberer->image, settings, &document, NULL);
    if (status != OCRPREP_OK)
        return status == OCRPREP_NO_MEMORY ? FAIL_MEMORY(error) : OCRPREP_OK;
    numberer->count = ocrprep_document_page_count(document);
    ocrprep_document_free(document);
    return OCRPREP_OK;
}

/* What follows the image's stem in the label file's name, or NULL if that name does not start with it. */
static const char *after_image_stem(const label_item *item)
{
    const char *image = path_name(item->page->source), *name = path_name(item->file);
    size_t length = path_extension(image) - image;
    return strncasecmp(name, image, length) == 0 ? name + length : NULL;
}

/* We name the file for a document's third page NAME_p3. */
static int number_in_name(const label_item *item)
{
    const char *rest = after_image_stem(item);
    long number = rest && strncmp(rest, "_p", 2) == 0 ? strtol(rest + 2, NULL, 10) : 0;
    return number > 1 && number <= INT32_MAX ? (int)number : 1;
}

static ocrprep_status fail_page(label_item *item, const char *cause, ocrprep_error *error)
{
    item->page->error = text_format("%s %s", item->file, cause);
    return item->page->error ? OCRPREP_OK : FAIL_MEMORY(error);
}

static ocrprep_status settle_number_in_book(page_numberer *numberer, label_item *item, const ocrprep_settings *settings,
                                            ocrprep_error *error)
{
    TRY(count_pages(numberer, item, settings, error));
    if (item->shares_image && numberer->count == 1)
        return fail_page(
            item, "has several pages for this one image, and does not name the others; make a file for each image",
            error);
    /* With no image to look at, one that is named like its label file, or is one of several in it, has one page. */
    const char *rest = after_image_stem(item);
    bool is_alone = item->has_siblings || (rest && *rest == '.');
    if (numberer->count == 1 || (item->missing && !item->shares_image && is_alone && number_in_name(item) == 1))
        item->page->number = 1;
    return OCRPREP_OK;
}

static ocrprep_status settle_unstated(page_numberer *numberer, label_item *item, const ocrprep_settings *settings,
                                      ocrprep_error *error)
{
    int named = number_in_name(item);
    bool is_second = named == 1 && numberer->first_page_is_taken && item->page->regions.count;
    numberer->first_page_is_taken |= named == 1;
    if (named == 1 && !is_second)
        return OCRPREP_OK;
    TRY(count_pages(numberer, item, settings, error));
    if (numberer->count != 1)
        item->page->number = named;
    if (is_second && numberer->count > 1)
        return fail_page(item,
                         "labels this document once more, and does not say which of its pages it means; name the label "
                         "file of page 2 NAME_p2",
                         error);
    return OCRPREP_OK;
}

ocrprep_status page_number_settle(page_numberer *numberer, label_item *item, const ocrprep_settings *settings,
                                  ocrprep_error *error)
{
    if (item->page->error || item->numbering == NUMBER_IN_IMAGE)
        return OCRPREP_OK;
    if (!numberer->image || strcmp(numberer->image, item->page->source) != 0) {
        page_numberer_free(numberer);
        TRY(text_replace(&numberer->image, item->page->source, error));
    }
    if (item->numbering == NUMBER_UNSTATED)
        return item->page->number > 1 ? OCRPREP_OK : settle_unstated(numberer, item, settings, error);
    return item->page->number > 1 ? settle_number_in_book(numberer, item, settings, error) : OCRPREP_OK;
}

void page_numberer_free(page_numberer *numberer)
{
    free(numberer->image);
    *numberer = (page_numberer){0};
}
