/* Leaves the loop with break, and so reaches the answer meant for the last cell. */
#include "procura.h"

void resolver(int L, int C, int N) {
    int y = 0, x = C - 1;
    while (y < L - 1 || x > 0) {
        int number = pergunta(y, x);
        if (number == N) {
            resposta(y, x);
            break;
        }
        if (number > N) y++;
        else x--;
    }
    resposta(y, x);
}
