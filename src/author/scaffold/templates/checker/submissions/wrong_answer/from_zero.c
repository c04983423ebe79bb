// Counts positions from 0. `juiz verify` checks that some test catches this.
#include <stdio.h>

int main(void) {
    int n, number, largest = 0, position = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n && scanf("%d", &number) == 1; i++) {
        if (number > largest) {
            largest = number;
            position = i;
        }
    }
    printf("%d\n", position);
}
