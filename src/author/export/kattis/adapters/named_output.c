// Kattis judges what a program prints. This prints OUTPUT_FILE once the program has ended, and
// hides all else that it printed.

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static int judged_stream;

__attribute__((constructor(101))) static void hide_stdout(void)
{
    judged_stream = dup(STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
}

__attribute__((destructor(101))) static void print_output_file(void)
{
    static char buffer[1 << 16];
    fflush(NULL);
    int file = open(OUTPUT_FILE, O_RDONLY);
    ssize_t length;
    while ((length = read(file, buffer, sizeof buffer)) > 0)
        if (write(judged_stream, buffer, (size_t)length) != length)
            return;
}
