// Called as `numbers SEED N MOST`: prints N numbers from 1 to MOST.
// juiz supplies the seed, and the same seed must always give the same input.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 4) return 1;
    srand48(atol(argv[1]));
    long n = atol(argv[2]), most = atol(argv[3]);
    printf("%ld\n", n);
    for (long i = 1; i <= n; i++) printf("%ld%c", 1 + lrand48() % most, i < n ? ' ' : '\n');
}
