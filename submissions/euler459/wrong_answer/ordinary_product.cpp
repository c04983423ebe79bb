// Multiplies nim-values as ordinary numbers.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int VALUES = 512;
constexpr int BLOCK = 16;

struct Strip {
    int value;
    std::array<long long, VALUES> moves_worth;
};

// The gaps between lengths grow by `growth`: 2 gives the squares, and 1 the triangular numbers.
Strip solve_strip(int coins, int growth) {
    std::vector<int> lengths;
    for (int length = 1, gap = 1; length <= coins; length += gap += growth)
        lengths.push_back(length);
    std::vector<std::uint16_t> prefix(coins + BLOCK);
    std::vector<std::array<int, VALUES>> moves_between(VALUES);
    const auto first_long = std::ranges::lower_bound(lengths, BLOCK);

    for (int first = 1; first <= coins; first += BLOCK) {
        std::uint16_t tallies[BLOCK][VALUES + 32] = {};
        const auto too_long = std::upper_bound(first_long, lengths.end(), first);
        for (auto length = first_long; length != too_long; ++length) {
            const std::uint16_t *starts = &prefix[first - *length];
#pragma GCC unroll 16
            for (int k = 0; k < BLOCK; k++) tallies[k][starts[k]]++;
        }
        for (int coin = first; coin < first + BLOCK && coin <= coins; coin++) {
            auto &tally = tallies[coin - first];
            for (auto length = lengths.begin(); length != first_long && *length <= coin; ++length)
                tally[prefix[coin - *length]]++;
            for (auto length = too_long; length != lengths.end() && *length <= coin; ++length)
                tally[prefix[coin - *length]]++;
            int value = 0;
            while (tally[prefix[coin - 1] ^ value]) value++;
            prefix[coin] = prefix[coin - 1] ^ value;
            auto &totals = moves_between[prefix[coin]];
            for (int start = 0; start < VALUES; start++) totals[start] += tally[start];
        }
    }

    Strip strip{prefix[coins], {}};
    for (int end = 0; end < VALUES; end++)
        for (int start = 0; start < VALUES; start++)
            strip.moves_worth[start ^ end] += moves_between[end][start];
    return strip;
}

int main() {
    int side;
    if (std::scanf("%d", &side) != 1) return 1;
    const Strip widths = solve_strip(side, 2), heights = solve_strip(side, 1);
    const int board = widths.value * heights.value;
    long long winning = 0;
    for (int a = 0; a < VALUES; a++)
        for (int b = 0; b < VALUES; b++)
            if (long long moves = widths.moves_worth[a] * heights.moves_worth[b])
                if (a * b == board) winning += moves;
    std::printf("%lld\n", winning);
}
