#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "help.h"
#include "reference.h"

#define FIRST_MARK ".\\\" `make man` writes from here\n"
#define LAST_MARK ".\\\" to here\n"

/* Prints up to the next line end as troff's text, and returns what follows. */
static const char *print_line(const char *text)
{
    static const char *const escapes[128] = {
        ['-'] = "\\-", ['\\'] = "\\e", ['\''] = "\\(aq", ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti"};
    if (*text == '.')
        fputs("\\&", stdout);
    for (; *text && *text != '\n'; text++) {
        unsigned char byte = *text;
        if (byte < 128 && escapes[byte])
            fputs(escapes[byte], stdout);
        else
            putchar(byte);
    }
    putchar('\n');
    return *text ? text + 1 : text;
}

static void print_option(const ocrprep_setting_info *info)
{
    char text[OPTION_TEXT_SIZE];
    printf(".TP\n\\fB");
    if (info->letter)
        printf("\\-%c\\fR, \\fB", info->letter);
    snprintf(text, sizeof text, "--%s%s%s", info->name, info->value_name ? " " : "",
             info->value_name ? info->value_name : "");
    print_line(text);
    printf("\\fR");
    help_describe(info, text);
    print_line(text);
}

static void print_shared_names(const command *self)
{
    const char *title = NULL;
    command_option option;
    for (size_t cursor = 0; command_next_option(self, &cursor, &option);) {
        if (!option.group)
            continue;
        if (!title)
            printf(".PP\nIt takes these of the options below:\n");
        if (title != help_group_title(option.group)) {
            title = help_group_title(option.group);
            printf(".IP \"\" 4\n%s:\n", title);
        }
        printf(".B \\-\\-");
        print_line(option.info->name);
    }
}

static void print_command(const command *self)
{
    printf(".SS ocrprep %s ", self->name);
    print_line(self->operands);
    print_line(self->summary);
    for (const char *text = self->description; text && *text; text = print_line(text))
        printf(".PP\n");
    if (self->examples) {
        printf(".IP \"\" 4\n.EX\n");
        for (const char *text = self->examples; *text;)
            text = print_line(text);
        printf(".EE\n");
    }
    command_option option;
    for (size_t cursor = 0; command_next_option(self, &cursor, &option) && !option.group;)
        print_option(option.info);
    print_shared_names(self);
}

static void print_generated_part(void)
{
    printf(".SH COMMANDS\n");
    for (const command *const *each = commands; *each; each++)
        print_command(*each);

    printf(".SH OPTIONS\n");
    const char *title = NULL, *group;
    const ocrprep_setting_info *info;
    for (size_t index = 0; (info = ocrprep_setting_at(index, &group)); index++) {
        if (title != help_group_title(group)) {
            title = help_group_title(group);
            printf(".SS %s\n", title);
        }
        print_option(info);
    }
}

bool print_manual(void)
{
    enum { BEFORE, BETWEEN, AFTER } place = BEFORE;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        if (place == BETWEEN && strcmp(line, LAST_MARK) == 0)
            place = AFTER;
        if (place != BETWEEN)
            fputs(line, stdout);
        if (place == BEFORE && strcmp(line, FIRST_MARK) == 0) {
            print_generated_part();
            place = BETWEEN;
        }
    }
    free(line);
    return place == AFTER;
}
