#include <stdio.h>

#include "reference.h"

/* Where this offers nothing, bash offers file names. It splits --name=value into three words. */
static const char opening[] = "# bash completion for ocrprep, made from its option tables.\n"
                              "_ocrprep()\n"
                              "{\n"
                              "    local typed=$2 option=$3 words=\n"
                              "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
                              "    COMPREPLY=()\n"
                              "    case $COMP_CWORD:${COMP_WORDS[1]} in\n";
static const char closing[] = "    esac\n"
                              "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$typed\")\n"
                              "}\n"
                              "complete -o default -F _ocrprep ocrprep\n";

static void print_value_case(const ocrprep_setting_info *info)
{
    static const char *const actions[] = {[VALUE_FOLDER] = "compopt +o default -o dirnames 2>/dev/null",
                                          [VALUE_PATH] = "",
                                          [VALUE_OTHER] = "compopt +o default 2>/dev/null"};
    value_kind kind = value_kind_of(info);
    if (kind == VALUE_NONE)
        return;
    printf("        --%s", info->name);
    if (info->letter)
        printf(" | -%c", info->letter);
    if (kind == VALUE_CHOICE) {
        printf(") words='");
        print_choices(info);
        printf("' ;;\n");
    } else {
        printf(") %s ;;\n", actions[kind]);
    }
}

static void print_command_case(const command *self)
{
    command_option option;
    printf("    *:%s)\n        case $option in\n", self->name);
    for (size_t cursor = 0; command_next_option(self, &cursor, &option);)
        print_value_case(option.info);
    printf("        *) [[ $typed == -* ]] && words='--help");
    for (size_t cursor = 0; command_next_option(self, &cursor, &option);)
        printf(" --%s", option.info->name);
    printf("' ;;\n        esac ;;\n");
}

void print_bash_completion(void)
{
    printf("%s    1:*) words='--help --version", opening);
    for (const command *const *each = commands; *each; each++)
        printf(" %s", (*each)->name);
    printf("' ;;\n");
    for (const command *const *each = commands; *each; each++)
        print_command_case(*each);
    fputs(closing, stdout);
}
