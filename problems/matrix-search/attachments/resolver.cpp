#include "procura.h"

void resolver(int L, int C, int N) {
    // Ask with pergunta(y, x), then call resposta(y, x) once.
}
