/* The grader for both C and C++: it forwards each call to the interactor.
 *
 * It reaches the kernel through syscall(), because a contestant's own global named read, write,
 * open or dup would take the place of the library's function. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "procura.h"

static long calls_fd, replies_fd;

/* Moves the pipes to private descriptors. What the submission prints goes to standard error, and
 * its standard input is empty. */
static void take_pipes(void) {
    replies_fd = syscall(SYS_dup, 0L);
    calls_fd = syscall(SYS_dup, 1L);
    if (replies_fd < 0 || calls_fd < 0 || syscall(SYS_dup3, 2L, 1L, 0L) < 0) {
        perror("grader: cannot move the pipes");
        _Exit(1);
    }
    /* A new descriptor takes the lowest free number. */
    syscall(SYS_close, 0L);
    syscall(SYS_openat, (long)AT_FDCWD, "/dev/null", (long)O_RDONLY);
}

/* This section runs before every constructor and static initialiser. */
__attribute__((used, section(".preinit_array"))) static void (*take_pipes_first)(void) = take_pipes;

/* The interactor has given its verdict and gone. */
static void stop(void) {
    fflush(stdout);
    _Exit(0);
}

/* A line this short is written to a pipe whole or not at all. */
static void send_line(const char *line, long length) {
    while (syscall(SYS_write, calls_fd, line, length) < 0)
        if (errno != EINTR) stop();
}

static void send_call(char kind, int y, int x) {
    char line[32];
    send_line(line, snprintf(line, sizeof line, "%c %d %d\n", kind, y, x));
}

/* Each reply is one line, and the next comes only after another call. */
static void receive(int *numbers, int count) {
    char line[64];
    long length = 0;
    while (length == 0 || line[length - 1] != '\n') {
        long more = syscall(SYS_read, replies_fd, line + length, sizeof line - length);
        if (more > 0) length += more;
        else if (more == 0 || errno != EINTR) stop();
    }
    char *rest = line;
    for (int i = 0; i < count; i++) numbers[i] = (int)strtol(rest, &rest, 10);
}

int pergunta(int y, int x) {
    int number;
    send_call('?', y, x);
    receive(&number, 1);
    return number;
}

void resposta(int y, int x) { send_call('!', y, x); }

int main(void) {
    for (;;) {
        int game[3];
        send_line("next\n", 5);
        receive(game, 3);
        if (game[0] == 0) return 0;
        resolver(game[0], game[1], game[2]);
    }
}
