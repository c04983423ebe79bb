/* Takes the top left cell to be (1, 1). */
#include "procura.h"

void resolver(int L, int C, int N) {
    int y = 1, x = C, number;
    while (y <= L && (number = pergunta(y, x)) != N) {
        if (number > N) y++;
        else x--;
    }
    resposta(y, x);
}
