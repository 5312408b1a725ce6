#include "folders.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool make_folders(const char *path)
{
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return true;
    char *copy = errno == ENOENT && strchr(path, '/') ? strdup(path) : NULL;
    bool made = copy && make_folders(dirname(copy)) && (mkdir(path, 0777) == 0 || errno == EEXIST);
    free(copy);
    return made;
}
