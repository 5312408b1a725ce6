#include "command.h"
#include "report.h"
#include "run_batch.h"

static int run(const invocation *call)
{
    if (!has_inputs(call))
        return report_usage("detect", "name an image, a folder, or - for standard input");
    return run_batch(call);
}

const command detect_command = {
    .name = "detect",
    .operands = "INPUT...",
    .summary = "Find text and print its regions; with -o, also write crops or a data set",
    .description =
        "An INPUT is an image, a PDF, a folder (searched in depth, in the order of the names) or - for standard input. "
        "In a folder, files that are no images are counted and passed over.\n"
        "Results are printed in input order as each page ends. The default format, tsv, has one region a line: source, "
        "page, corners (x1,y1,...,x4,y4, clockwise from the text's top left), score, crop and text.\n",
    .examples = "ocrprep detect page.jpg\n"
                "ocrprep detect scans/ -o out --draw overlays\n"
                "ocrprep detect scans/ -o out --resume\n"
                "find . -name '*.tif' -print0 | ocrprep detect -0 -f jsonl --level word\n",
    .settings = (const char *const[]){"output", "run", "!labels", "input", "search", "shape", "crop", "recognize",
                                      "models", "labels", "dataset", NULL},
    .run = run,
};
