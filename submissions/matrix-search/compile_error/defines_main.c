/* The grader has the main function. */
#include "procura.h"

void resolver(int L, int C, int N) { resposta(L - 1, C - 1); }

int main(void) { resolver(3, 4, 12); }
