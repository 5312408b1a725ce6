#include <string.h>
#include <unistd.h>

#include "command.h"
#include "report.h"
#include "run_batch.h"

enum { OUTPUT, FORMAT, RESUME, COMPLETE_PDF };

static const ocrprep_setting_info options[] = {
    [OUTPUT] = {"output", "PATH", NULL,
                "write one file, such as FILE.txt or FILE.pdf; or else a folder, with a file for each input",
                .letter = 'o'},
    [FORMAT] = {"format", "NAME", NULL,
                "text, pdf, tsv, jsonl or a label format (default: as the output's name ends, or else text)",
                .letter = 'f'},
    [RESUME] = {"resume", NULL, NULL,
                "pass over each input that has its file in the output folder, and has not changed"},
    [COMPLETE_PDF] = {"complete-pdf", NULL, NULL,
                      "also read the pages of a PDF that have some text, and add the lines that they lack"},
    {NULL},
};

static bool is_on(const char *value)
{
    return value && strcmp(value, "true") == 0;
}

static int run(const invocation *call)
{
    if (!has_inputs(call))
        return report_usage("read", "name an image, a PDF, a folder, or - for standard input");
    const char *const *values = call->values;
    if (!values[OUTPUT] && values[FORMAT] && strcmp(values[FORMAT], "pdf") == 0 && isatty(STDOUT_FILENO))
        return report_usage("read", "a PDF is not for a terminal; give -o FILE.pdf");
    ocrprep_read_options asked = {sizeof asked, values[FORMAT], values[OUTPUT], is_on(values[RESUME]),
                                  is_on(values[COMPLETE_PDF])};
    return run_read(call, &asked);
}

const command read_command = {
    .name = "read",
    .operands = "INPUT...",
    .summary = "Print the text of pages, or write a searchable PDF",
    .description =
        "An INPUT is an image, a PDF, a folder or - for standard input, as for detect. The built-in reader knows print "
        "and "
        "typescript in the Latin alphabet; for other scripts, name a model with --recognizer.\n"
        "Text comes in reading order: columns one after another, a row of a table or a receipt on one line, a blank "
        "line "
        "between blocks, and a form feed between pages.\n"
        "A searchable PDF shows each page as it was, with invisible text over each word. A PDF input keeps its own "
        "pages, and those that have text are left alone.\n",
    .examples = "ocrprep read page.jpg\n"
                "ocrprep read scan.pdf -o searchable.pdf\n"
                "ocrprep read scans/ -o texts\n"
                "ocrprep read receipt.jpg -f jsonl\n",
    .options = options,
    .settings =
        (const char *const[]){"--overwrite", "--draw", "run", "!labels", "input", "search", "!order", "shape",
                              "recognize", "models", "--text-from", "--image-paths", "--image-url", "--polygons", NULL},
    .run = run,
};
