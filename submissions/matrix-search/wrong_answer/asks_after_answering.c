/* Expects resposta to end the game. */
#include "procura.h"

void resolver(int L, int C, int N) {
    for (int y = 0; y < L; y++)
        for (int x = 0; x < C; x++)
            if (pergunta(y, x) == N) resposta(y, x);
}
