// Called as `secret SEED MOST`: prints a number from 1 to MOST.
// juiz supplies the seed, and the same seed must always give the same input.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return 1;
    srand48(atol(argv[1]));
    printf("%ld\n", 1 + lrand48() % atol(argv[2]));
}
