// The reference: it must earn full marks, and it makes the answers of generated tests.
#include <stdio.h>

int main(void) {
    int n, number;
    long long sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && scanf("%d", &number) == 1) sum += number;
    printf("%lld\n", sum);
}
