// Minimax over the questions in the top row that is left, and on a board of two rows, over all.
#include <algorithm>

#include "procura.h"

namespace {

// N is in the last `rows` rows: in columns [left, right) of the first, or [from, to) of another.
struct Region {
    int rows, left, right, from, to;

    int cells() const { return right - left + (rows - 1) * (to - from); }

    Region after(int row, int x, bool greater) const {
        Region r = *this;
        if (greater) {
            r.left = std::max(left, x + 1);
            if (row == 1) r.from = x + 1;
        } else {
            r.to = std::min(to, x);
            if (row == 0) r.right = x;
        }
        if (r.left == r.right && rows > 1) r = {rows - 1, r.from, r.to, r.from, r.to};
        if (r.rows == 1) r.from = r.to = 0;
        return r;
    }
};

struct Plan {
    unsigned char cost, row, x;
};

int board_rows;
// `from` is 0 unless two rows are left, so it shares an index with `rows`.
Plan plans[53][51][51][51];

Plan plan(Region r) {
    using Byte = unsigned char;
    if (r.cells() <= 1) return {0, 0, Byte(r.left)};
    Plan &best = plans[r.rows + r.from][r.left][r.right][r.to];
    if (best.cost) return best;
    for (int row = 0; row < (board_rows == 2 ? 2 : 1); row++)
        for (int x = row ? r.from : r.left; x < (row ? r.to : r.right); x++) {
            int greater = plan(r.after(row, x, true)).cost;
            int less = plan(r.after(row, x, false)).cost;
            int cost = 1 + std::max(greater, less);
            if (!best.cost || cost < best.cost) best = {Byte(cost), Byte(row), Byte(x)};
            if (less >= greater) break;  // Further right, "less" only gets harder.
        }
    return best;
}

}  // namespace

void resolver(int L, int C, int N) {
    int columns = std::max(L, C);
    board_rows = std::min(L, C);
    Region r{board_rows, 0, columns, 0, board_rows > 1 ? columns : 0};
    while (true) {
        Plan next = plan(r);
        int y = board_rows - r.rows + next.row, x = next.x;
        if (L > C) std::swap(y, x);
        int number = r.cells() == 1 ? N : pergunta(y, x);
        if (number == N) return resposta(y, x);
        r = r.after(next.row, next.x, number > N);
    }
}
