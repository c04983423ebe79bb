/* Minimax over the questions in the top row that is left, and on a board of two rows, over all. */
#include "procura.h"

/* N is in the last `rows` rows: in columns [left, right) of the first, or [from, to) of another. */
typedef struct {
    int rows, left, right, from, to;
} Region;

static int board_rows;
/* `from` is 0 unless two rows are left, so it shares an index with `rows`. */
static unsigned char known[53][51][51][51];

static int cells(Region r) { return r.right - r.left + (r.rows - 1) * (r.to - r.from); }

static Region after(Region r, int row, int x, int greater) {
    if (greater && r.left <= x) r.left = x + 1;
    if (greater && row == 1) r.from = x + 1;
    if (!greater && r.to > x) r.to = x;
    if (!greater && row == 0) r.right = x;
    if (r.left == r.right && r.rows > 1) r = (Region){r.rows - 1, r.from, r.to, r.from, r.to};
    if (r.rows == 1) r.from = r.to = 0;
    return r;
}

static int cost(Region r);

static int best_question(Region r, int *best_row, int *best_x) {
    int best = 255;
    for (int row = 0; row < (board_rows == 2 ? 2 : 1); row++)
        for (int x = row ? r.from : r.left; x < (row ? r.to : r.right); x++) {
            int greater = cost(after(r, row, x, 1)), less = cost(after(r, row, x, 0));
            int worst = 1 + (greater > less ? greater : less);
            if (worst < best) best = worst, *best_row = row, *best_x = x;
            if (less >= greater) break; /* Further right, "less" only gets harder. */
        }
    return best;
}

static int cost(Region r) {
    if (cells(r) <= 1) return 0;
    unsigned char *memo = &known[r.rows + r.from][r.left][r.right][r.to];
    int row, x;
    if (!*memo) *memo = best_question(r, &row, &x);
    return *memo;
}

void resolver(int L, int C, int N) {
    int tall = L > C, columns = tall ? L : C;
    board_rows = tall ? C : L;
    Region r = {board_rows, 0, columns, 0, board_rows > 1 ? columns : 0};
    for (;;) {
        int row = 0, x = r.left;
        best_question(r, &row, &x);
        int y = board_rows - r.rows + row;
        int number = cells(r) == 1 ? N : tall ? pergunta(x, y) : pergunta(y, x);
        if (number == N) {
            resposta(tall ? x : y, tall ? y : x);
            return;
        }
        r = after(r, row, x, number > N);
    }
}
