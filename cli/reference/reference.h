/* Other forms of --help, made from the same tables while building. Each is printed on standard output. */
#ifndef CLI_REFERENCE_H
#define CLI_REFERENCE_H

#include "command.h"

/* Copies the man page on standard input, with its generated part made anew. False if the marks of that are missing. */
bool print_manual(void);
void print_bash_completion(void);
void print_zsh_completion(void);

/* What a shell can offer for an option's value. */
typedef enum value_kind { VALUE_NONE, VALUE_CHOICE, VALUE_FOLDER, VALUE_PATH, VALUE_OTHER } value_kind;
value_kind value_kind_of(const ocrprep_setting_info *info);
/* With a space between each two. */
void print_choices(const ocrprep_setting_info *info);

#endif
