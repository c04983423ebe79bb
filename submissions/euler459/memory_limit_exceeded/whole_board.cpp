// Finds every disk's nim-value from the definition. That is right, but needs a table of N x N.
#include <cstdio>
#include <set>
#include <vector>

int main() {
    int side;
    if (std::scanf("%d", &side) != 1) return 1;
    std::vector<std::vector<int>> prefix(side + 1, std::vector<int>(side + 1));
    auto each_move = [&](int x, int y, auto visit) {
        for (int i = 1; i * i <= x; i++)
            for (int j = 1; j * (j + 1) / 2 <= y; j++) {
                int left = x - i * i, bottom = y - j * (j + 1) / 2;
                visit(prefix[x][y] ^ prefix[left][y] ^ prefix[x][bottom] ^ prefix[left][bottom]);
            }
    };

    for (int x = 1; x <= side; x++)
        for (int y = 1; y <= side; y++) {
            prefix[x][y] = prefix[x - 1][y] ^ prefix[x][y - 1] ^ prefix[x - 1][y - 1];
            std::set<int> reachable;
            each_move(x, y, [&](int worth) { reachable.insert(worth); });
            int value = 0;
            while (reachable.contains(value)) value++;
            prefix[x][y] ^= value;
        }

    long long winning = 0;
    for (int x = 1; x <= side; x++)
        for (int y = 1; y <= side; y++)
            each_move(x, y, [&](int worth) { winning += worth == prefix[side][side]; });
    std::printf("%lld\n", winning);
}
