// The sum does not fit in 32 bits. `juiz verify` checks that some test catches this.
#include <stdio.h>

int main(void) {
    int n, number;
    unsigned sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && scanf("%d", &number) == 1) sum += number;
    printf("%u\n", sum);
}
