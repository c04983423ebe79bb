/** Minimax over the questions in the top row that is left, and on a board of two rows, over all. */
public class Resolver {
    private static int boardRows;
    private static final byte[] COSTS = new byte[53 * 51 * 51 * 51];

    /** N is in the last rows: in columns [left, right) of the first, or [from, to) of another. */
    private static final class Region {
        final int rows, left, right, from, to;

        Region(int rows, int left, int right, int from, int to) {
            boolean topIsEmpty = left == right && rows > 1;
            this.rows = topIsEmpty ? rows - 1 : rows;
            this.left = topIsEmpty ? from : left;
            this.right = topIsEmpty ? to : right;
            this.from = this.rows > 1 ? from : 0;
            this.to = this.rows > 1 ? to : 0;
        }

        int cells() {
            return right - left + (rows - 1) * (to - from);
        }

        Region ifGreater(int row, int x) {
            return new Region(rows, Math.max(left, x + 1), right, row == 1 ? x + 1 : from, to);
        }

        Region ifLess(int row, int x) {
            return new Region(rows, left, row == 0 ? x : right, from, Math.min(to, x));
        }

        int cost() {
            if (cells() <= 1) {
                return 0;
            }
            // `from` is 0 unless two rows are left, so it shares an index with `rows`.
            int index = (((rows + from) * 51 + left) * 51 + right) * 51 + to;
            if (COSTS[index] == 0) {
                COSTS[index] = (byte) bestQuestion()[0];
            }
            return COSTS[index];
        }

        /** Its cost, row and column. */
        int[] bestQuestion() {
            int[] best = {Integer.MAX_VALUE, 0, left};
            for (int row = 0; row < (boardRows == 2 ? 2 : 1); row++) {
                // Further right, "greater" gets easier and "less" harder: find where they cross.
                int low = row == 0 ? left : from, high = row == 0 ? right : to;
                while (low < high) {
                    int x = (low + high) / 2;
                    int greater = ifGreater(row, x).cost(), less = ifLess(row, x).cost();
                    if (1 + Math.max(greater, less) < best[0]) {
                        best = new int[] {1 + Math.max(greater, less), row, x};
                    }
                    if (greater > less) {
                        low = x + 1;
                    } else {
                        high = x;
                    }
                }
            }
            return best;
        }
    }

    public static void resolver(int L, int C, int N) {
        int columns = Math.max(L, C);
        boardRows = Math.min(L, C);
        Region region = new Region(boardRows, 0, columns, 0, columns);
        while (true) {
            int[] question = region.bestQuestion();
            int row = question[1], column = question[2];
            int boardRow = boardRows - region.rows + row;
            int y = L > C ? column : boardRow, x = L > C ? boardRow : column;
            int number = region.cells() == 1 ? N : Procura.pergunta(y, x);
            if (number == N) {
                Procura.resposta(y, x);
                return;
            }
            region = number > N ? region.ifGreater(row, column) : region.ifLess(row, column);
        }
    }
}
