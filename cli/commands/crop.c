#include "command.h"
#include "report.h"
#include "run_batch.h"

static int run(const invocation *call)
{
    if (!ocrprep_settings_get(call->settings, "labels"))
        return report_usage("crop", "name the boxes with --labels PATH (to find them, use 'ocrprep detect')");
    return run_batch(call);
}

const command crop_command = {
    .name = "crop",
    .operands = "--labels PATH [INPUT]...",
    .summary = "Cut crops, or make a data set, from boxes that you already have",
    .description = "The labels say which pages are done. Where the path that they give for an image leads nowhere, the "
                   "image is looked for by name among the INPUTs, which are files and folders.\n"
                   "Every box is accounted for: it gets a crop, or stays in the record with the reason why it was "
                   "skipped.\n",
    .examples = "ocrprep crop --labels Label.txt -o out\n"
                "ocrprep crop --labels out/manifest.jsonl -o grey --grey --crop-format jpeg\n"
                "ocrprep crop --labels annotations/ images/ -o out\n",
    .settings = (const char *const[]){"output", "run", "input", "--pipeline", "--min-score", "--weights", "crop",
                                      "recognize", "models", "!model", "labels", "dataset", NULL},
    .run = run,
};
