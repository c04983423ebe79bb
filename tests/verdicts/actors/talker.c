// Follows a script. As a submission, its arguments are the script. As a checker or an
// interactor, it finds the script in the test's input.
//
//   say:TEXT  prints a line       raw:TEXT  prints no line end     close  closes stdout
//   hear      reads a line, and exits 43 at the end of input       drain  reads all input
//   want:TEXT exits 43 unless that line comes                      echo   prints the line heard
//   many:N    prints N lines      burn:MS  uses CPU time           nap:MS sleeps
//   exit:N    crash               hog      uses 400 MiB            flood  prints for ever
//   serve     answers every line  rally:N  says and hears N times
//   file:NAME=TEXT  writes feedback      keep:NAME  writes the line heard as feedback
//   await:MS  waits that long for input
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define IS(name) (!strcmp(step, name))

static char line[256];
static const char *feedback = "";

static int hear(void) {
    if (!fgets(line, sizeof line, stdin)) return 0;
    line[strcspn(line, "\n")] = 0;
    return 1;
}

static void report(const char *name, const char *text) {
    char path[4096];
    snprintf(path, sizeof path, "%s%s", feedback, name);
    FILE *file = fopen(path, "w");
    fputs(text, file);
    fclose(file);
}

static void perform(char *rest) {
    char *step = strsep(&rest, ":");
    long number = rest ? atol(rest) : 0;
    if IS("say") puts(rest);
    else if IS("raw") fputs(rest, stdout);
    else if IS("close") close(1);
    else if IS("hear") { if (!hear()) exit(43); }
    else if IS("want") { if (!hear() || strcmp(line, rest)) exit(43); }
    else if IS("drain") while (hear());
    else if IS("echo") puts(line);
    else if IS("many") while (number--) puts("a line of thirty-two characters");
    else if IS("burn") while (clock() < number * 1000);
    else if IS("nap") usleep(number * 1000);
    else if IS("await") poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, number);
    else if IS("exit") exit(number);
    else if IS("crash") abort();
    else if IS("hog") for (int i = 0; i < 100000; i++) *(volatile char *)malloc(4096) = 1;
    else if IS("flood") for (;;) puts("a line of thirty-two characters");
    else if IS("serve") while (hear()) puts(line), fflush(stdout);
    else if IS("rally") while (number--) printf("ball %ld\n", number), fflush(stdout), hear();
    else if IS("file") { char *name = strsep(&rest, "="); report(name, rest); }
    else if IS("keep") report(rest, line);
    else exit(99);
    fflush(stdout);
}

int main(int count, char **args) {
    if (count == 4 && args[1][0] == '/') {
        char step[256];
        FILE *script = fopen(args[1], "r");
        feedback = args[3];
        while (fscanf(script, "%255s", step) == 1) perform(step);
        return 42;
    }
    for (int i = 1; i < count; i++) perform(args[i]);
}
