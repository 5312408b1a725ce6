/* Getting past a page that crashes or hangs the program, with nobody there to type --resume: the process replaces
 * itself with a run that resumes. That run tries the page in a child process, and prints only what this one has not. */
#ifndef CLI_RESTART_H
#define CLI_RESTART_H

#include <stdbool.h>

/* Whether this process is such a run. Call it first. */
bool restart_init(char **argv);
/* From now on a crash restarts the program. */
void restart_arm(void);
void restart_disarm(void);
/* Returns only if the program cannot restart, or has done so too often without getting further. */
void restart_now(void);

/* Around each piece of output. False for one that an earlier process has printed. */
bool restart_begin_print(void);
void restart_end_print(void);
/* How far the run has come. */
void restart_note_pages(unsigned long long pages);

#endif
