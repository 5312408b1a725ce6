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
    {{"labels", "PATH", NULL, "take the boxes from this label file or folder"},
     SETTING_TEXT,
     AT(labels),
     .incidental = true},
    {{"files-from", "FILE", NULL,
      "also read the inputs that FILE lists; it has one name on each line, and - is standard input"},
     SETTING_TEXT,
     AT(files_from),
     .incidental = true},
    {{"null", NULL, NULL,
      "the listed names end in NUL, as from find -print0; without --files-from, read them from standard input",
      .letter = '0'},
     SETTING_SWITCH,
     AT(null),
     .incidental = true},
    {{"jobs", "N", NULL, "use N threads; the default is one for each available CPU", .letter = 'j'},
     SETTING_INTEGER,
     AT(jobs),
     1,
     1024,
     .incidental = true},
    {{"resume", NULL, NULL, "go on with an output folder, or add to it; only new, changed and failed pages are done"},
     SETTING_SWITCH,
     AT(resume),
     .incidental = true},
    {{"shard", "K/N", NULL, "do only share K of N of the inputs; 'ocrprep merge' then finishes a folder of crops"},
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
    {{"quiet", NULL, NULL,
      "report only failures and warnings; progress, counts and lists of written files are left out", .letter = 'q'},
     SETTING_SWITCH,
     AT(quiet),
     .incidental = true},
    {{"stats", NULL, NULL, "at the end, say on standard error how long each stage took"},
     SETTING_SWITCH,
     AT(stats),
     .incidental = true},
};

const setting_group run_group = {"run", NULL, rows, COUNT_OF(rows)};
