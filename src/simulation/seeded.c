// Preloaded into a simulation, this takes the place of all that differs from one process to the next.
// Hash order, `select!`, tokio's wake order and `rand` all draw their seeds from getrandom.
#include <stdint.h>
#include <stdlib.h>
#include <sys/types.h>
#include <time.h>

static uint64_t state;

__attribute__((constructor)) static void read_seed(void) {
  state = strtoull(getenv("SIMULATED_SEED"), NULL, 10) << 32;
}

// SplitMix64
static uint64_t next(void) {
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
  (void)flags;
  for (size_t at = 0; at < length; at++) ((unsigned char *)buffer)[at] = next();
  return length;
}

// Real time stands still, so only tokio's paused clock moves.
int clock_gettime(clockid_t clock, struct timespec *time) {
  (void)clock;
  *time = (struct timespec){.tv_sec = 1800000000};
  return 0;
}
