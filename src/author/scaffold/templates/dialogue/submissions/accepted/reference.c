// The reference: it must earn full marks, and `juiz record` runs it.
#include <stdio.h>

int main(void) {
    int n;
    do {
        printf("Start: ");
        if (scanf("%d", &n) != 1) return 1;
    } while (n < 1 || n > 100);
    while (n > 0) printf("%d\n", n--);
    puts("Liftoff!");
}
