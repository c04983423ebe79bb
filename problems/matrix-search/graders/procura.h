#ifndef PROCURA_H
#define PROCURA_H

/* Yours to write: find N on a board of L rows and C columns. */
void resolver(int L, int C, int N);

/* The number at row y, column x. Both count from 0 at the top left. */
int pergunta(int y, int x);

/* Says where N is. Call it exactly once a game, and make no call after it. */
void resposta(int y, int x);

#endif
