/* Messages for people, on standard error. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

/* One line, after "ocrprep: ". Control characters, as file names may hold, are shown as escapes. */
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Reports wrong usage, points to the command's --help, and returns EXIT_NOT_DONE. */
int report_usage(const char *command_name, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
