#include "codecs/poppler.h"

/* Complaints can quote the file, so only printable ASCII is passed on. */
static void keep_first_line(char *text)
{
    text[strcspn(text, "\n")] = '\0';
    for (; *text; text++)
        if (*text < ' ' || *text > '~')
            *text = '?';
}

ocrprep_status poppler_run(const ocrprep_document *document, const char *const *arguments, size_t limit, buffer *output,
                           child_result *result, ocrprep_error *error)
{
    double seconds = document->settings.pdf_timeout;
    child_job job = {arguments, "poppler-utils", document->descriptor, seconds, limit};
    ocrprep_status status = child_run(&job, output, result, error);
    if (status == OCRPREP_TIMEOUT)
        return FAIL(error, status, "%s took more than the limit of %g seconds (raise it with --pdf-timeout)",
                    arguments[0], seconds);
    TRY(status);
    if (result->exit_status != 0 && strstr(result->complaints, "Incorrect password"))
        return FAIL(error, OCRPREP_UNSUPPORTED, "the PDF is encrypted and needs a password; save a copy without one");
    keep_first_line(result->complaints);
    if (result->exit_status != 0)
        return FAIL(error, OCRPREP_BAD_DATA, "the PDF data is damaged: %s says \"%s\"", arguments[0],
                    result->complaints);
    return OCRPREP_OK;
}

ocrprep_status document_run_poppler(const ocrprep_document *document, const char *const *arguments, size_t limit,
                                    buffer *output, ocrprep_error *error)
{
    if (!document_is_pdf(document))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the file is %s, not PDF", document->format->name);
    child_result result;
    return poppler_run(document, arguments, limit, output, &result, error);
}
