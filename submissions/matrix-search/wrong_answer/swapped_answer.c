/* Answers with the column first. */
#include "procura.h"

void resolver(int L, int C, int N) {
    int y = 0, x = C - 1, number;
    while (y < L && (number = pergunta(y, x)) != N) {
        if (number > N) y++;
        else x--;
    }
    resposta(x, y);
}
