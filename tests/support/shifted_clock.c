// Preloaded into a Redis, this shifts its time of day by the seconds in the file that CLOCK_SHIFT_FILE
// names. libfaketime cannot do it: it deadlocks with Redis's allocator.
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

static const volatile int64_t *shift;

__attribute__((constructor)) static void map_shift(void) {
  int file = open(getenv("CLOCK_SHIFT_FILE"), O_RDONLY);
  shift = mmap(NULL, sizeof *shift, PROT_READ, MAP_SHARED, file, 0);
  if (shift == MAP_FAILED) abort();
}

int gettimeofday(struct timeval *restrict time, void *restrict zone) {
  (void)zone;
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  time->tv_sec = now.tv_sec + (shift ? *shift : 0);
  time->tv_usec = now.tv_nsec / 1000;
  return 0;
}
