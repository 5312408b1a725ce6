#include "help.h"

#include <stdio.h>
#include <string.h>

#define LINE_WIDTH 100
#define HELP_COLUMN 30

const char *help_group_title(const char *group)
{
    static const char *const titles[][2] = {
        {"output", "Output"},
        {"run", "Batches"},
        {"input", "Reading pages"},
        {"search", "Finding text"},
        {"shape", "Boxes"},
        {"crop", "Crops"},
        {"recognize", "Recogniser input"},
        {"models", "Your own models"},
        {"labels", "Labels"},
        {"dataset", "Data sets"},
    };
    for (size_t i = 0; group && i < sizeof titles / sizeof *titles; i++)
        if (strcmp(group, titles[i][0]) == 0)
            return titles[i][1];
    return "Options";
}

static void append(char text[OPTION_TEXT_SIZE], const char *before, const char *word, const char *after)
{
    size_t used = strlen(text);
    snprintf(text + used, OPTION_TEXT_SIZE - used, "%s%s%s", before, word, after);
}

void help_describe(const ocrprep_setting_info *info, char text[OPTION_TEXT_SIZE])
{
    snprintf(text, OPTION_TEXT_SIZE, "%s", info->help);
    for (int i = 0; info->choices && info->choices[i]; i++)
        append(text, i == 0 ? " [" : "|", info->choices[i], info->choices[i + 1] ? "" : "]");
    if (info->initial)
        append(text, " (default: ", info->initial, ")");
}

/* Prints up to the next line end, from column `indent`, and returns what follows. */
static const char *print_paragraph(const char *text, int indent)
{
    for (int column = indent; *text && *text != '\n';) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length + strspn(text + length, " ");
    }
    putchar('\n');
    return *text ? text + 1 : text;
}

static void print_option(const ocrprep_setting_info *info)
{
    int column = info->letter ? printf("  -%c, ", info->letter) : printf("      ");
    column += printf("--%s%s%s", info->name, info->value_name ? " " : "", info->value_name ? info->value_name : "");
    if (column + 2 > HELP_COLUMN)
        printf("\n%*s", HELP_COLUMN, "");
    else
        printf("%*s", HELP_COLUMN - column, "");
    char text[OPTION_TEXT_SIZE];
    help_describe(info, text);
    print_paragraph(text, HELP_COLUMN);
}

void help_print_command(const command *self)
{
    printf("Usage: ocrprep %s [OPTION]... %s\n%s\n", self->name, self->operands, self->summary);
    for (const char *text = self->description; text && *text;) {
        putchar('\n');
        text = print_paragraph(text, 0);
    }
    if (self->examples)
        printf("\nExamples:\n");
    for (const char *line = self->examples; line && *line; line += strcspn(line, "\n") + 1)
        printf("  %.*s\n", (int)strcspn(line, "\n"), line);

    const char *title = NULL;
    command_option option;
    for (size_t cursor = 0; command_next_option(self, &cursor, &option);) {
        if (title != help_group_title(option.group)) {
            title = help_group_title(option.group);
            printf("\n%s:\n", title);
        }
        print_option(option.info);
    }
}

void help_print_overview(void)
{
    printf("Usage: ocrprep COMMAND [OPTION]... [INPUT]...\n"
           "Find the text in images and cut it into straight, upright crops.\n"
           "\n"
           "  ocrprep detect page.jpg            print the text lines' boxes\n"
           "  ocrprep detect scans/ -o out       also write each line's crop\n"
           "\n"
           "Commands:\n");
    for (const command *const *each = commands; *each; each++)
        printf("  %-11s %s\n", (*each)->name, (*each)->summary);
    printf("\n'ocrprep COMMAND --help' lists a command's options; 'ocrprep --version' prints the version.\n");
}
