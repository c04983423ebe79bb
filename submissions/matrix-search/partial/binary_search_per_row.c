/* Learns nothing about one row from another. */
#include "procura.h"

void resolver(int L, int C, int N) {
    for (int y = 0; y < L; y++) {
        int low = 0, high = C;
        while (low < high) {
            int x = (low + high) / 2, number = pergunta(y, x);
            if (number == N) {
                resposta(y, x);
                return;
            }
            if (number > N) low = x + 1;
            else high = x;
        }
    }
}
