import java.util.Scanner;

/** Takes every nim-value to fit in a signed byte, as those of the small boards do. */
public class ByteValues {
    static final int VALUES = 128;
    static final int MAX_LENGTHS = 1415;

    static int nimProduct(int a, int b, int bits) {
        if (a < 2 || b < 2) return a * b;
        int half = bits / 2, mask = (1 << half) - 1;
        int low = nimProduct(a & mask, b & mask, half);
        int high = nimProduct(a >> half, b >> half, half);
        int mixed = nimProduct((a & mask) ^ (a >> half), (b & mask) ^ (b >> half), half);
        return ((mixed ^ low) << half) ^ low ^ nimProduct(high, 1 << (half - 1), half);
    }

    /**
     * Counts the strip's moves by nim-value, and returns the strip's own value. The gaps between
     * lengths grow by {@code growth}: 2 gives the squares, and 1 the triangular numbers.
     */
    static int solveStrip(int coins, int growth, long[] movesWorth) {
        char[] prefix = new char[coins + 1];
        int[] lengths = new int[MAX_LENGTHS], tally = new int[VALUES];
        lengths[0] = 1;
        int fitting = 0, inUse = 1;
        for (int coin = 1; coin <= coins; coin++) {
            if (lengths[fitting] == coin) {
                fitting++;
                lengths[fitting] = coin + 1 + growth * fitting;
            }
            for (int k = 0; k < fitting; k++) tally[prefix[coin - lengths[k]]]++;
            int value = 0;
            while (tally[prefix[coin - 1] ^ value] > 0) value++;
            int end = prefix[coin - 1] ^ value;
            prefix[coin] = (char) end;
            for (int start = 0; start < inUse; start++) {
                movesWorth[start ^ end] += tally[start];
                tally[start] = 0;
            }
            inUse = Math.max(inUse, end + 1);
        }
        return prefix[coins];
    }

    public static void main(String[] args) {
        int side = new Scanner(System.in).nextInt();
        long[] across = new long[VALUES], down = new long[VALUES];
        int board = nimProduct(solveStrip(side, 2, across), solveStrip(side, 1, down), 16);
        long winning = 0;
        for (int a = 0; a < VALUES; a++)
            for (int b = 0; b < VALUES; b++)
                if (across[a] > 0 && down[b] > 0 && nimProduct(a, b, 16) == board)
                    winning += across[a] * down[b];
        System.out.println(winning);
    }
}
