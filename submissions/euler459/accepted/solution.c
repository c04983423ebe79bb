// The reference's method, one coin at a time.
#include <stdio.h>

#define MAX_SIDE 1000000
#define MAX_LENGTHS 1415
#define VALUES 512

static int nim_product(int a, int b, int bits)
{
    if (a < 2 || b < 2)
        return a * b;
    int half = bits / 2, mask = (1 << half) - 1;
    int low = nim_product(a & mask, b & mask, half);
    int high = nim_product(a >> half, b >> half, half);
    int mixed = nim_product((a & mask) ^ (a >> half), (b & mask) ^ (b >> half), half);
    return ((mixed ^ low) << half) ^ low ^ nim_product(high, 1 << (half - 1), half);
}

// Counts the strip's moves by nim-value, and returns the strip's own value. The gaps between
// lengths grow by `growth`: 2 gives the squares, and 1 the triangular numbers.
static int solve_strip(int coins, int growth, long long moves_worth[VALUES])
{
    static unsigned short prefix[MAX_SIDE + 1];
    int lengths[MAX_LENGTHS] = {1}, fitting = 0, in_use = 1;
    int tally[VALUES] = {0};
    for (int coin = 1; coin <= coins; coin++)
    {
        if (lengths[fitting] == coin)
        {
            fitting++;
            lengths[fitting] = coin + 1 + growth * fitting;
        }
        for (int k = 0; k < fitting; k++)
            tally[prefix[coin - lengths[k]]]++;
        int value = 0;
        while (tally[prefix[coin - 1] ^ value])
            value++;
        int end = prefix[coin] = prefix[coin - 1] ^ value;
        for (int start = 0; start < in_use; start++)
        {
            moves_worth[start ^ end] += tally[start];
            tally[start] = 0;
        }
        if (end >= in_use)
            in_use = end + 1;
    }
    return prefix[coins];
}

int main(void)
{
    static long long across[VALUES], down[VALUES];
    int side;
    if (scanf("%d", &side) != 1)
        return 1;
    int board = nim_product(solve_strip(side, 2, across), solve_strip(side, 1, down), 16);
    long long winning = 0;
    for (int a = 0; a < VALUES; a++)
        for (int b = 0; b < VALUES; b++)
            if (across[a] && down[b] && nim_product(a, b, 16) == board)
                winning += across[a] * down[b];
    printf("%lld\n", winning);
}
