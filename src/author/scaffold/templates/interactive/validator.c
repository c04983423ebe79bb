// Reads one input. Exit status 0 says that it is valid, and anything else that it is not.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char digits[8];
    if (scanf("%7[0-9]", digits) == 1 && digits[0] != '0' && atoi(digits) <= 1000 &&
        getchar() == '\n' && getchar() == EOF)
        return 0;
    fputs("expected one line, with a number from 1 to 1000\n", stderr);
    return 1;
}
