#include "codecs/poppler.h"

#include <stdio.h>

/* poppler's own faults say "Error". It lets libjpeg print too, whose only harmless complaint is of extra bytes. */
static bool is_fault(const char *line, size_t size)
{
    return memmem(line, size, "Error", 5) ||
           (BYTES_AT(line, size, 0, "Corrupt JPEG data") && !memmem(line, size, "extraneous", 10));
}

poppler_fault poppler_first_fault(const char *complaints, const char *known)
{
    poppler_fault fault = {0};
    for (const char *line = complaints; *line && !fault.text[0]; line += *line == '\n') {
        size_t size = strcspn(line, "\n");
        if (is_fault(line, size) && !memmem(known, strlen(known), line, size))
            snprintf(fault.text, sizeof fault.text, "\"%.*s\"%s", (int)MIN(size, 180), line,
                     memmem(line, size, "language pack", 13) ? " (install the package poppler-data)" : "");
        line += size;
    }
    /* A complaint can quote the file, so only printable ASCII is passed on. */
    for (char *character = fault.text; *character; character++)
        if (*character < ' ' || *character > '~')
            *character = '?';
    return fault;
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
    if (result->exit_status == 0)
        return OCRPREP_OK;
    poppler_fault fault = poppler_first_fault(result->complaints, "");
    if (!fault.text[0])
        return FAIL(error, OCRPREP_BAD_DATA, "%s failed with exit status %d", arguments[0], result->exit_status);
    return FAIL(error, OCRPREP_BAD_DATA, "the PDF data is damaged: %s says %s", arguments[0], fault.text);
}

ocrprep_status document_run_poppler(const ocrprep_document *document, const char *const *arguments, size_t limit,
                                    buffer *output, ocrprep_error *error)
{
    if (!document_is_pdf(document))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the file is %s, not PDF", document->format->name);
    child_result result;
    return poppler_run(document, arguments, limit, output, &result, error);
}
