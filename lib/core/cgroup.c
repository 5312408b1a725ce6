#include "core/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 2 * PATH_MAX };

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

static bool lists_cpu(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

/* The file's first two numbers. Those that it lacks, as where it says "max", are 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2])
{
    char line[64] = "", *rest;
    FILE *file = open_in(folder, name);
    if (file && !fgets(line, sizeof line, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static double own_quota(const char *group, bool is_version_2)
{
    long long quota[2], period[2];
    read_numbers(group, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (is_version_2)
        period[0] = quota[1];
    else
        read_numbers(group, "cpu.cfs_period_us", period);
    return quota[0] > 0 && period[0] > 0 ? (double)quota[0] / (double)period[0] : INFINITY;
}

/* A line of `cgroup` is "ID:CONTROLLERS:GROUP", with no controllers in version 2. */
static bool find_group(const char *process, bool is_version_2, char group[LONGEST_LINE])
{
    FILE *file = open_in(process, "cgroup");
    bool found = false;
    for (char line[LONGEST_LINE]; file && !found && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        found = rest && (is_version_2 ? !*controllers : lists_cpu(controllers));
        if (found)
            snprintf(group, LONGEST_LINE, "%s", strsep(&rest, "\n"));
    }
    if (file)
        fclose(file);
    return found;
}

/* A line of `mountinfo` is "ID PARENT DEVICE ROOT FOLDER ... - TYPE SOURCE OPTIONS". ROOT is the group that is mounted,
 * which in a container is the container's own. */
static double quota_in_mount(const char *process, char *line)
{
    char *tail = strstr(line, " - ");
    if (!tail)
        return INFINITY;
    tail += 3;
    bool is_version_2 = strncmp(tail, "cgroup2 ", 8) == 0, is_version_1 = strncmp(tail, "cgroup ", 7) == 0;
    char *options = strrchr(tail, ' '), group[LONGEST_LINE];
    if (!(is_version_2 || (is_version_1 && lists_cpu(options + 1))) || !find_group(process, is_version_2, group))
        return INFINITY;
    const char *root = NULL;
    for (int field = 0; field < 4; field++)
        root = strsep(&line, " ");
    const char *mount = strsep(&line, " ");
    if (!mount)
        return INFINITY;
    size_t shared = strcmp(root, "/") == 0 ? 0 : strlen(root);
    char folder[2 * LONGEST_LINE];
    snprintf(folder, sizeof folder, "%s%s", mount, strncmp(group, root, shared) == 0 ? group + shared : "");

    double least = own_quota(folder, is_version_2);
    for (char *slash; (slash = strrchr(folder + strlen(mount), '/'));) {
        *slash = '\0';
        least = fmin(least, own_quota(folder, is_version_2));
    }
    return least;
}

double cgroup_cpu_quota(const char *process)
{
    double least = INFINITY;
    FILE *mounts = open_in(process, "mountinfo");
    for (char line[LONGEST_LINE]; mounts && fgets(line, sizeof line, mounts);) {
        line[strcspn(line, "\n")] = '\0';
        least = fmin(least, quota_in_mount(process, line));
    }
    if (mounts)
        fclose(mounts);
    return least;
}
