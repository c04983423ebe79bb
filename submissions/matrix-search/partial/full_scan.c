/* Asks about every cell until it meets N. */
#include "procura.h"

void resolver(int L, int C, int N) {
    for (int cell = 0; cell < L * C; cell++)
        if (pergunta(cell / C, cell % C) == N) {
            resposta(cell / C, cell % C);
            return;
        }
}
