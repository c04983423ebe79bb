/* A corner walk with a shortcut for N = 1, whose typo shows only where L and C differ. */
#include "procura.h"

void resolver(int L, int C, int N) {
    if (N == 1) {
        resposta(L - 1, L - 1);
        return;
    }
    int y = 0, x = C - 1;
    while (y < L - 1 || x > 0) {
        int number = pergunta(y, x);
        if (number == N) break;
        if (number > N) y++;
        else x--;
    }
    resposta(y, x);
}
