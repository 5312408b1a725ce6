/* Calls to Linux that have no portable form. */
#ifndef CORE_OS_H
#define CORE_OS_H

#include "ocrprep/core.h"

enum { HUGE_PAGE = 2 << 20 }; /* bytes */

/* The CPUs that this process may use, or its quota of their time if that is less, rounded up. */
int cpu_count(void);

/* Only a hint, which alloc_array() gives by itself. Faulting in small pages costs more than filling them. */
void prefer_huge_pages(void *memory, size_t size);

/* Moves mapped pages, with their contents and without copying, over the mapped pages at `to`. A failure may leave
 * nothing mapped there. */
bool move_mapped_pages(void *from, void *to, size_t size);

/* Hands the free parts of malloc's heap back to the system. */
void release_free_heap(void);

/* As fsync(), for every file on the descriptor's file system. */
int sync_file_system(int descriptor);

#endif
