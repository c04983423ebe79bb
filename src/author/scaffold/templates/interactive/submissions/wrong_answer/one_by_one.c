// Needs too many guesses. `juiz verify` checks that some test catches this.
#include <stdio.h>

int main(void) {
    char reply[16];
    for (int guess = 1; guess <= 1000; guess++) {
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf("%15s", reply) != 1 || reply[0] == 'c') return 0;
    }
}
