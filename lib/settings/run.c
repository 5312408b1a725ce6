#include "settings/run.h"

#include <stdlib.h>

#include "core/memory.h"

#define AT(field) .offset = offsetof(run_settings, field)
#define MAX_SHARDS 100000

static bool parse_shard(const char *text, shard *share)
{
    char *end;
    long number = strtol(text, &end, 10);
    int64_t count;
    if (*end != '/' || !text_to_integer(end + 1, &count) || number < 1 || number > count || count > MAX_SHARDS)
        return false;
    *share = (shard){(int)number, (int)count};
    return true;
}

static ocrprep_status check_shard(const char *value, ocrprep_error *error)
{
    shard share;
    if (parse_shard(value, &share))
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "'%s' is not K/N, such as 1/4, with K from 1 to N and N at most %d", value,
                MAX_SHARDS);
}

shard run_shard(const run_settings *run)
{
    shard share = {0, 0};
    if (run->shard)
        parse_shard(run->shard, &share);
    return share;
}

static const setting rows[] = {
    {{"labels", "PATH", NULL, "take the boxes from this label file, or folder of label files"},
     SETTING_TEXT,
     AT(labels),
     .incidental = true},
    {{"files-from", "FILE", NULL, "also read the inputs that FILE lists, one a line (- for standard input)"},
     SETTING_TEXT,
     AT(files_from),
     .incidental = true},
    {{"null", NULL, NULL, "the listed names end in NUL, as from find -print0; alone, read them from standard input",
      .letter = '0'},
     SETTING_SWITCH,
     AT(null),
     .incidental = true},
    {{"jobs", "N", NULL, "use N threads (default: the CPUs that we may use)", .letter = 'j'},
     SETTING_INTEGER,
     AT(jobs),
     1,
     1024,
     .incidental = true},
    {{"resume", NULL, NULL, "keep what the output folder holds, and do the pages that are new, changed or failed"},
     SETTING_SWITCH,
     AT(resume),
     .incidental = true},
    {{"shard", "K/N", NULL, "take share K of N of the inputs; 'ocrprep merge' finishes the folder"},
     SETTING_TEXT,
     AT(shard),
     .incidental = true,
     .check = check_shard},
    {{"decode-timeout", "SECONDS", "300", "give up on an image that takes longer than this to open or decode"},
     SETTING_REAL,
     AT(decode_timeout),
     0.01,
     1e6,
     .incidental = true},
    {{"stats", NULL, NULL, "at the end, say on standard error how long each stage took"},
     SETTING_SWITCH,
     AT(stats),
     .incidental = true},
};

const setting_group run_group = {"run", NULL, rows, COUNT_OF(rows)};
