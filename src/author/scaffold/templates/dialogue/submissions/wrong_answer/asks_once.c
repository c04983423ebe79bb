// Takes any number. `juiz verify` checks that some test catches this.
#include <stdio.h>

int main(void) {
    int n;
    printf("Start: ");
    if (scanf("%d", &n) != 1) return 1;
    while (n > 0) printf("%d\n", n--);
    puts("Liftoff!");
}
