/* A corner walk that does not keep the reply. A repeated question counts again. */
#include "procura.h"

void resolver(int L, int C, int N) {
    int y = 0, x = C - 1;
    while (y < L && pergunta(y, x) != N) {
        if (pergunta(y, x) > N) y++;
        else x--;
    }
    resposta(y, x);
}
