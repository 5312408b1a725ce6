/* Names and texts come from files, and a terminal would obey the control characters in them. There they are shown as
 * escapes. Results that go to a file or a pipe are left as they are. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>

enum { LONGEST_ESCAPE = 6 }; /* bytes shown for each byte of a text */

/* `shown` has room for LONGEST_ESCAPE * size + 1 bytes. Tabs and line ends stay if `keeps_layout`. Returns the size. */
size_t terminal_escape(const char *text, size_t size, bool keeps_layout, char *shown);

/* Call it first. If standard output is a terminal, all that stdio prints there is escaped from now on. */
void terminal_guard(void);
/* Writes to standard output at once, with escapes if it is a terminal. Returns 0 or an errno. */
int terminal_write(const void *bytes, size_t size);
/* A descriptor for the library to print to. On a terminal, its text appears at terminal_flush(). */
int terminal_descriptor(void);
void terminal_flush(void);

#endif
