/* Each question removes a row or a column: the best on squares, and poor on thin boards. */
#include "procura.h"

void resolver(int L, int C, int N) {
    int y = 0, x = C - 1;
    while (y < L - 1 || x > 0) {
        int number = pergunta(y, x);
        if (number == N) break;
        if (number > N) y++;
        else x--;
    }
    resposta(y, x);
}
