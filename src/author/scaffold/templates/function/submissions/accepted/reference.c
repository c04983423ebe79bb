// The reference: it must earn full marks, and it makes the answers of generated tests.
long long sum(int n, const int a[]) {
    long long total = 0;
    for (int i = 0; i < n; i++) total += a[i];
    return total;
}
