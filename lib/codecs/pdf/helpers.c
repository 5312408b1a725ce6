#include "codecs/pdf/helpers.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "core/library.h"
#include "core/memory.h"
#include "core/text.h"

#define PROGRAM_VARIABLE "OCRPREP_PDF_HELPER"
#define PROGRAM_FROM_LIBRARY "libocrprep/ocrprep-pdf"
#define EXIT_NOT_LOADED 127 /* the dynamic loader's, when a library is missing */

struct pdf_helper {
    child process;
    pdf_helper *next;
};

static ocrprep_status start(const pdf_helpers *helpers, child *process, ocrprep_error *error)
{
    char installed_program[PATH_MAX + sizeof PROGRAM_FROM_LIBRARY];
    snprintf(installed_program, sizeof installed_program, "%s/" PROGRAM_FROM_LIBRARY, library_own_folder());
    const char *named = getenv(PROGRAM_VARIABLE);
    ocrprep_status status =
        child_start(named && *named ? named : installed_program, helpers->descriptor, process, error);
    if (status == OCRPREP_MISSING)
        error_prefix(error, "this installation cannot read PDF");
    return status;
}

/* poppler's own faults say "Error". It lets libjpeg print too, whose only harmless complaint is of extra bytes. */
static bool is_fault(const char *line, size_t size)
{
    return memmem(line, size, "Error", 5) || memmem(line, size, "error while loading", 19) ||
           (strncmp(line, "Corrupt JPEG data", 17) == 0 && !memmem(line, size, "extraneous", 10));
}

/* Only whole lines count, since the last may have been cut short. */
static void find_fault(const char *complaints, const char *known, pdf_answer *answer)
{
    answer->fault[0] = '\0';
    for (const char *line = complaints, *end; !answer->fault[0] && (end = strchr(line, '\n')); line = end + 1) {
        size_t size = (size_t)(end - line);
        if (is_fault(line, size) && !(known && memmem(known, strlen(known), line, size)))
            snprintf(answer->fault, sizeof answer->fault, "\"%.*s\"%s", (int)MIN(size, 180), line,
                     memmem(line, size, "language pack", 13) ? " (install the package poppler-data)" : "");
    }
    /* A complaint can quote the file, so only printable ASCII is passed on. */
    for (char *character = answer->fault; *character; character++)
        if (*character < ' ' || *character > '~')
            *character = '?';
}

static ocrprep_status explain_ending(int ending, const char *fault, ocrprep_error *error)
{
    if (WIFSIGNALED(ending))
        return FAIL(error, OCRPREP_BAD_DATA, "poppler was ended by a signal (%s)", strsignal(WTERMSIG(ending)));
    switch (WEXITSTATUS(ending)) {
    case PDF_EXIT_ENCRYPTED:
        return FAIL(error, OCRPREP_UNSUPPORTED, "the PDF is encrypted and needs a password; save a copy without one");
    case PDF_EXIT_OTHER_VERSION:
        return FAIL(error, OCRPREP_MISSING, "the program ocrprep-pdf is of another release than the library");
    case EXIT_NOT_LOADED:
        return FAIL(error, OCRPREP_MISSING, "the program ocrprep-pdf needs poppler's library: %s", fault);
    default:
        if (!fault[0])
            return FAIL(error, OCRPREP_BAD_DATA, "poppler failed with exit status %d", WEXITSTATUS(ending));
        return FAIL(error, OCRPREP_BAD_DATA, "the PDF data is damaged: poppler says %s", fault);
    }
}

static ocrprep_status converse(pdf_helpers *helpers, child *process, pdf_request request, size_t limit,
                               pdf_answer *answer, ocrprep_error *error)
{
    request.version = PDF_PROTOCOL_VERSION;
    request.seconds = (int32_t)helpers->seconds + 2;
    /* One that has been idle may have been killed meanwhile, or spoilt by an earlier page, so a new one tries too. */
    ocrprep_status status = OCRPREP_END;
    if (process->id)
        status = child_ask(process, &request, sizeof request, helpers->seconds, limit, &answer->bytes, error);
    if (status == OCRPREP_END && (status = start(helpers, process, error)) == OCRPREP_OK)
        status = child_ask(process, &request, sizeof request, helpers->seconds, limit, &answer->bytes, error);
    find_fault(process->complaints, helpers->known_complaints, answer);
    if (status == OCRPREP_TIMEOUT)
        return FAIL(error, status, "poppler took more than the limit of %g seconds (raise it with --pdf-timeout)",
                    helpers->seconds);
    if (status == OCRPREP_END)
        return explain_ending(process->ending, answer->fault, error);
    if (status == OCRPREP_OK && request.question == PDF_COUNT)
        return text_replace(&helpers->known_complaints, process->complaints, error);
    return status;
}

ocrprep_status pdf_ask(pdf_helpers *helpers, pdf_request request, size_t limit, pdf_answer *answer,
                       ocrprep_error *error)
{
    *answer = (pdf_answer){0};
    pthread_mutex_lock(&helpers->lock);
    pdf_helper *helper = helpers->idle;
    helpers->idle = helper ? helper->next : NULL;
    pthread_mutex_unlock(&helpers->lock);
    if (!helper && !(helper = alloc_zeroed(1, sizeof *helper)))
        return FAIL_MEMORY(error);

    ocrprep_status status = converse(helpers, &helper->process, request, limit, answer, error);
    if (!helper->process.id) {
        child_end(&helper->process);
        free(helper);
        return status;
    }
    pthread_mutex_lock(&helpers->lock);
    helper->next = helpers->idle;
    helpers->idle = helper;
    pthread_mutex_unlock(&helpers->lock);
    return status;
}

void pdf_helpers_end(pdf_helpers *helpers)
{
    for (pdf_helper *helper; (helper = helpers->idle);) {
        helpers->idle = helper->next;
        child_end(&helper->process);
        free(helper);
    }
    free(helpers->known_complaints);
}
