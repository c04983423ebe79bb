/* Stops one column early, and then gives no answer. */
#include "procura.h"

void resolver(int L, int C, int N) {
    int y = 0, x = C - 1;
    while (y < L && x > 0) {
        int number = pergunta(y, x);
        if (number == N) {
            resposta(y, x);
            return;
        }
        if (number > N) y++;
        else x--;
    }
}
