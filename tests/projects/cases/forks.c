// The argument says what runs beside the program. It ends with status 0 whatever comes of that.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void* run(void* argument) { return argument; }
static void notify(union sigval value) { (void)value; }

static void beChild(const char* way) {
  if (strcmp(way, "execl") == 0) execl("/bin/echo", "echo", "from the", "tool", (char*)NULL);
  if (strcmp(way, "execvp") == 0) execvp("echo", (char*[]){"echo", "from the tool", NULL});
  pthread_t thread;
  if (strcmp(way, "thread") == 0) pthread_create(&thread, NULL, run, NULL);
  _exit(0);
}

int main(int argc, char** argv) {
  const char* way = argv[argc - 1];
  if (strcmp(way, "system") == 0) return system("echo from the tool");
  if (strcmp(way, "timer") == 0) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_notify_function = notify};
    timer_t timer;
    return timer_create(CLOCK_MONOTONIC, &event, &timer);
  }
  if (fork() == 0) beChild(way);
  wait(NULL);
  if (strcmp(way, "leaves") == 0) _exit(0);
  return 0;
}
