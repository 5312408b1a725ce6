#include "batch/watchdog.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define TICK_NANOSECONDS 100000000
#define TICK_SECONDS (TICK_NANOSECONDS / 1e9)

struct watchdog {
    double limit;
    watchdog_alarm *alarm;
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t closed;
    pthread_t thread;
    bool closing;
    double time; /* counted in ticks, so that it stands still while the job is suspended */
    watched_call *calls;
};

static void *keep_watch(void *argument)
{
    watchdog *dog = argument;
    pthread_mutex_lock(&dog->lock);
    while (!dog->closing) {
        struct timespec wake;
        clock_gettime(CLOCK_MONOTONIC, &wake);
        wake.tv_nsec += TICK_NANOSECONDS;
        wake.tv_sec += wake.tv_nsec / 1000000000;
        wake.tv_nsec %= 1000000000;
        if (pthread_cond_clockwait(&dog->closed, &dog->lock, CLOCK_MONOTONIC, &wake) != 0)
            dog->time += TICK_SECONDS;
        for (watched_call *call = dog->calls; call; call = call->next) {
            if (dog->time > call->deadline) {
                call->deadline = INFINITY;
                dog->alarm(dog->context, call);
            }
        }
    }
    pthread_mutex_unlock(&dog->lock);
    return NULL;
}

ocrprep_status watchdog_new(double seconds, watchdog_alarm *alarm, void *context, watchdog **dog, ocrprep_error *error)
{
    *dog = malloc(sizeof **dog);
    if (!*dog)
        return FAIL_MEMORY(error);
    **dog = (watchdog){seconds, alarm, context, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    if (pthread_create(&(*dog)->thread, NULL, keep_watch, *dog) == 0)
        return OCRPREP_OK;
    free(*dog);
    *dog = NULL;
    return FAIL(error, OCRPREP_NO_MEMORY, "cannot start a thread");
}

void watchdog_enter(watchdog *dog, watched_call *call)
{
    if (!dog)
        return;
    pthread_mutex_lock(&dog->lock);
    call->deadline = dog->time + TICK_SECONDS + dog->limit;
    call->next = dog->calls;
    dog->calls = call;
    pthread_mutex_unlock(&dog->lock);
}

void watchdog_leave(watchdog *dog, watched_call *call)
{
    if (!dog)
        return;
    pthread_mutex_lock(&dog->lock);
    watched_call **link = &dog->calls;
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    pthread_mutex_unlock(&dog->lock);
}

void watchdog_free(watchdog *dog)
{
    if (!dog)
        return;
    pthread_mutex_lock(&dog->lock);
    dog->closing = true;
    pthread_cond_signal(&dog->closed);
    pthread_mutex_unlock(&dog->lock);
    pthread_join(dog->thread, NULL);
    free(dog);
}
