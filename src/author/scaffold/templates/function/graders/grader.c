// Built with every submission in C. It holds `main`, and what it prints is compared with the answer.
#include <stdio.h>

long long sum(int n, const int a[]);

int main(void) {
    int n, a[1000];
    if (scanf("%d", &n) != 1 || n > 1000) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &a[i]) != 1) return 1;
    printf("%lld\n", sum(n, a));
}
