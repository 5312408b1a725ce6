#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "help.h"
#include "report.h"
#include "terminal.h"
#include "typos.h"

static const command *find_command(const char *name)
{
    const command *const *each = commands;
    while (*each && strcmp((*each)->name, name) != 0)
        each++;
    return *each;
}

static int refuse_command(const char *typed)
{
    if (typed[0] == '-' && typed[1] != '\0')
        return report_usage(NULL, "%s comes after the command, as in 'ocrprep detect %s ...'", typed, typed);
    if (access(typed, F_OK) == 0)
        return report_usage(NULL, "'%s' is not a command (did you mean 'ocrprep read %s' or 'ocrprep detect %s'?)",
                            typed, typed, typed);
    for (const command *const *each = commands; *each; each++)
        if (is_typo_of(typed, strlen(typed), (*each)->name))
            return report_usage(NULL, "'%s' is not a command (did you mean %s?)", typed, (*each)->name);
    return report_usage(NULL, "'%s' is not a command", typed);
}

static int run(int argc, char **argv)
{
    if (argc < 2)
        return report_usage(NULL, "name a command, as in 'ocrprep read page.jpg' or 'ocrprep detect page.jpg'");
    const char *first = argv[1];
    if (find_command(first))
        return command_main(find_command(first), argc, argv);

    bool asks_help = strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0;
    if (strcmp(first, "--version") == 0 || strcmp(first, "-V") == 0 || strcmp(first, "version") == 0)
        printf("ocrprep %s\n", ocrprep_version());
    else if (!asks_help)
        return refuse_command(first);
    else if (argc == 2)
        help_print_overview();
    else if (find_command(argv[2]))
        help_print_command(find_command(argv[2]));
    else
        return refuse_command(argv[2]);
    return EXIT_DONE;
}

/* Left to itself, glibc moves ever larger blocks to the heap, where pages of other sizes leave holes: a batch then
 * takes a fifth more memory. */
static void keep_pages_off_the_heap(void)
{
    mallopt(M_MMAP_THRESHOLD, 2000000);
    mallopt(M_TRIM_THRESHOLD, 4000000);
}

int main(int argc, char **argv)
{
    keep_pages_off_the_heap();
    terminal_guard();
    int status = run(argc, argv);
    terminal_flush();
    /* A command that ended on a failed write has said so already. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != EXIT_NOT_DONE) {
        if (errno != EPIPE)
            report("cannot write the results: %s", strerror(errno));
        return EXIT_NOT_DONE;
    }
    return status;
}
