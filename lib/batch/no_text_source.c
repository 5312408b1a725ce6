/* Refuses --text-from until lib/labels defines these functions, which then take the place of the weak ones here. */
#include "labels/text_source.h"

__attribute__((weak)) ocrprep_status text_source_new(const ocrprep_settings *settings, text_source **source,
                                                     ocrprep_error *error)
{
    *source = NULL;
    return settings->labels.text_from ? FAIL(error, OCRPREP_UNSUPPORTED, "--text-from is not built yet") : OCRPREP_OK;
}

__attribute__((weak)) void text_source_free(text_source *source)
{
    (void)source;
}

__attribute__((weak)) ocrprep_status text_source_apply(const text_source *source, const char *path, ocrprep_view image,
                                                       ocrprep_page *page, ocrprep_error *error)
{
    (void)source, (void)path, (void)image, (void)page, (void)error;
    return OCRPREP_OK;
}
