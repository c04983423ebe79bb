// The sum does not fit in 32 bits. `juiz verify` checks that some test catches this.
long long sum(int n, const int a[]) {
    unsigned total = 0;
    for (int i = 0; i < n; i++) total += a[i];
    return total;
}
