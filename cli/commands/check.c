#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <ocrprep/check.h>

#include "command.h"
#include "option_values.h"
#include "report.h"

#define MOST_JOBS 1024
#define MOST 1000000

enum { HTML, LIST, DICTIONARY, MAX_LENGTH, HEIGHT, WIDTH, STRIDE, JOBS };

static const ocrprep_setting_info options[] = {
    [HTML] = {"html", "FILE", NULL, "also write one page with histograms and pictures of the worst cases"},
    [LIST] = {"list", NULL, NULL, "print every finding as kind, split, sample and detail, in place of the report"},
    [DICTIONARY] = {"dictionary", "FILE", NULL, "the recogniser's characters, if not those of the set's own dict.txt"},
    [MAX_LENGTH] = {"max-length", "N", "25", "the longest label that the trainer takes; 0 for no limit"},
    [HEIGHT] = {"height", "PIXELS", "48", "the height of the recogniser's input"},
    [WIDTH] = {"width", "PIXELS", "320", "the width to which it squeezes longer crops; 0 for no limit"},
    [STRIDE] = {"stride", "PIXELS", "8", "its input's width for each output step; 0 if it does not use CTC"},
    [JOBS] = {"jobs", "N", NULL, "use N threads (default: the CPUs that we may use)", NULL, 'j'},
    {NULL},
};

static void print_field(const char *text, char end)
{
    static const char plain[] = "\t\n\r\\", escaped[] = "tnr\\";
    for (; *text; text++) {
        const char *special = strchr(plain, *text);
        if (special)
            putchar('\\');
        putchar(special ? escaped[special - plain] : *text);
    }
    putchar(end);
}

static void print_finding(void *context, const ocrprep_finding *finding)
{
    (void)context;
    printf("%s\t%s\t", finding->kind, finding->split);
    print_field(finding->sample, '\t');
    print_field(finding->detail, '\n');
}

static bool save_html(const ocrprep_check *check, const char *path)
{
    char *html;
    ocrprep_error error;
    if (ocrprep_check_html(check, &html, &error) != OCRPREP_OK) {
        report("%s", error.message);
        return false;
    }
    FILE *file = fopen(path, "w");
    bool file_was_made = file != NULL, saved = file && fputs(html, file) >= 0;
    saved = file && fclose(file) == 0 && saved;
    if (!saved)
        report("cannot write %s: %s", path, strerror(errno));
    struct stat facts;
    if (!saved && file_was_made && lstat(path, &facts) == 0 && S_ISREG(facts.st_mode))
        remove(path);
    ocrprep_free(html);
    return saved;
}

static int run(const invocation *call)
{
    if (call->operand_count != 1)
        return report_usage("check", "give one data set");
    ocrprep_check_options limits;
    ocrprep_check_options_init(&limits, sizeof limits);
    int *const numbers[] = {[MAX_LENGTH] = &limits.max_length, &limits.height, &limits.width, &limits.stride};
    for (int i = MAX_LENGTH; i <= STRIDE; i++)
        if (!read_whole_option(call, i, 0, MOST, numbers[i]))
            return EXIT_NOT_DONE;
    if (!read_whole_option(call, JOBS, 1, MOST_JOBS, &limits.threads))
        return EXIT_NOT_DONE;
    limits.dictionary = call->values[DICTIONARY];
    limits.found = call->values[LIST] ? print_finding : NULL;

    ocrprep_check *check;
    ocrprep_error error;
    char *text = NULL;
    int exit_status = EXIT_NOT_DONE;
    if (ocrprep_check_run(call->operands[0], &limits, &check, &error) != OCRPREP_OK ||
        (!call->values[LIST] && ocrprep_check_text(check, &text, &error) != OCRPREP_OK))
        report("%s", error.message);
    else if (fputs(text ? text : "", stdout) >= 0 && (!call->values[HTML] || save_html(check, call->values[HTML])))
        exit_status = ocrprep_check_finding_count(check) ? EXIT_PARTLY_DONE : EXIT_DONE;
    ocrprep_free(text);
    ocrprep_check_free(check);
    return exit_status;
}

const command check_command = {
    .name = "check",
    .operands = "DIR",
    .summary = "Say what a trainer would drop from a data set, or choke on",
    .description =
        "DIR is a recognition data set, ours or anyone's: PaddleOCR's lists, tesstrain's pairs, docTR's "
        "labels.json, LMDB, a Hugging Face image folder, WebDataset's tar files, or our crops. It may also "
        "be one list, database or archive.\n"
        "The defaults are those of PaddleOCR's stock recogniser. The exit status is 1 if anything is found.\n",
    .examples = "ocrprep check out --max-length 100 --width 0 --html report.html\n"
                "ocrprep check rec_gt.txt --dictionary en_dict.txt --list\n",
    .options = options,
    .run = run,
};
