/* The CPU quota that Linux's control groups put on a process, as `docker run --cpus` and Kubernetes' limits do. */
#ifndef CORE_CGROUP_H
#define CORE_CGROUP_H

/* The least quota of the process's groups and of those above them, in CPUs; INFINITY if there is none. `process` is
 * the folder that holds its files `cgroup` and `mountinfo`. Both versions of control groups are read. */
double cgroup_cpu_quota(const char *process);

#endif
