// Reads one input. Exit status 0 says that it is valid, and anything else that it is not.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Reads a number in its plainest form, and then exactly the character `after`.
static long read_number(const char *name, long least, long most, char after) {
    char text[16] = "", plain[24];
    long value = scanf("%15[-0-9]", text) == 1 ? atol(text) : 0;
    snprintf(plain, sizeof plain, "%ld", value);
    if (strcmp(text, plain) != 0 || value < least || value > most || getchar() != after) {
        fprintf(stderr, "expected %s from %ld to %ld, then a %s\n", name, least, most,
                after == ' ' ? "space" : "line break");
        exit(1);
    }
    return value;
}

int main(void) {
    long n = read_number("n", 1, 1000, '\n');
    for (long i = 1; i <= n; i++) read_number("a number", 1, 1000000000, i < n ? ' ' : '\n');
    if (getchar() == EOF) return 0;
    fputs("the input goes on after the list\n", stderr);
    return 1;
}
