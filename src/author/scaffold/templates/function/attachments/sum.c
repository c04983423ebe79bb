// Returns the sum of a[0], ..., a[n - 1].
long long sum(int n, const int a[]) {
    return 0;
}
