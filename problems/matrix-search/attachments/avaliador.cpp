/* A sample grader, to try a solution with no judge installed:
 *
 *     g++ -Wall avaliador.cpp resolver.cpp && ./a.out < input.txt
 *
 * The input is "T L C", then T games, each N followed by L rows of C numbers.
 * The exit status is 0 if every game is right, 1 if one is not, and 2 for a bad input. */
#include <stdio.h>
#include <stdlib.h>

#include "procura.h"

enum { MAX_SIDE = 50, QUESTION_CAP = 25000 };

static int board[MAX_SIDE][MAX_SIDE];
static int rows, columns, target;
static int game, questions, answered;
static char fault[80]; /* The first of this game, or empty. */

static int on_board(int y, int x) { return y >= 0 && y < rows && x >= 0 && x < columns; }

static void note_fault(const char *what, const char *call, int y, int x) {
    if (!fault[0]) snprintf(fault, sizeof fault, "%s: %s(%d, %d)", what, call, y, x);
}

static void report_game(void) {
    printf("Game %d (N = %d): %s; questions: %d\n", game, target, fault[0] ? fault : "correct",
           questions);
}

int pergunta(int y, int x) {
    questions++;
    if (answered) note_fault("call after the answer", "pergunta", y, x);
    if (!on_board(y, x)) note_fault("question off the board", "pergunta", y, x);
    if (questions > QUESTION_CAP) note_fault("too many questions", "pergunta", y, x);
    if (!on_board(y, x) || questions > QUESTION_CAP) {
        /* There is no number to go on with. */
        report_game();
        exit(1);
    }
    return board[y][x];
}

void resposta(int y, int x) {
    if (answered) note_fault("second answer", "resposta", y, x);
    if (!on_board(y, x) || board[y][x] != target) note_fault("wrong position", "resposta", y, x);
    answered = 1;
}

static int read_number(const char *name, int least, int most) {
    int number;
    if (scanf("%d", &number) != 1 || number < least || number > most) {
        fprintf(stderr, "Bad input: expected %s, from %d to %d\n", name, least, most);
        exit(2);
    }
    return number;
}

int main(void) {
    int games = read_number("T", 1, 10000);
    int correct = 0, most_questions = 0;
    rows = read_number("L", 1, MAX_SIDE);
    columns = read_number("C", 1, MAX_SIDE);
    for (game = 1; game <= games; game++) {
        target = read_number("N", 1, 1000000000);
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++)
                board[y][x] = read_number("a number of the board", -1000000000, 1000000000);

        questions = answered = 0;
        fault[0] = '\0';
        resolver(rows, columns, target);
        if (!answered) snprintf(fault, sizeof fault, "no answer");
        report_game();
        if (!fault[0]) correct++;
        if (questions > most_questions) most_questions = questions;
    }
    printf("Correct games: %d of %d; most questions in one game: %d\n", correct, games,
           most_questions);
    return correct == games ? 0 : 1;
}
