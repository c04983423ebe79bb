// Right, in its own way: everything is static, the helpers have common names, print_winner sorts
// the array, and the complaints go to stderr. It counts on cs50.h for qsort, exit and INT_MIN.
#include <cs50.h>
#include <stdio.h>
#include <string.h>

#define MAX 9

typedef struct
{
    string name;
    int votes;
} candidate;

static candidate candidates[MAX];
static int candidate_count;

static int max(int a, int b)
{
    return a > b ? a : b;
}

static int compare(const void *a, const void *b)
{
    return ((const candidate *) a)->votes - ((const candidate *) b)->votes;
}

static bool vote(string name)
{
    int i = candidate_count - 1;
    while (i >= 0 && strcmp(name, candidates[i].name) != 0)
        i--;
    if (i >= 0)
        candidates[i].votes += 1;
    return i >= 0;
}

static void print_winner(void)
{
    qsort(candidates, candidate_count, sizeof(candidate), compare);
    int best = INT_MIN;
    for (int i = candidate_count - 1; i >= 0 && candidates[i].votes >= best; i--)
    {
        best = max(best, candidates[i].votes);
        puts(candidates[i].name);
    }
}

void check(bool holds, int status)
{
    if (!holds)
    {
        fprintf(stderr, "Name 1 to %d candidates.\nFor example: plurality Ana Rui", MAX);
        exit(status);
    }
}

void setup(int count, string names[])
{
    check(count > 0, 1);
    check(count <= MAX, 2);
    while (candidate_count < count)
        candidates[candidate_count++].name = *names++;
}

void main_loop(void)
{
    int voters = get_int("Number of %s: ", "voters");
    while (voters-- > 0)
        if (!vote(get_string("%s%c ", "Vote", ':')))
            puts("Invalid vote.");
}

int main(int argc, char **argv)
{
    setup(argc - 1, argv + 1);
    main_loop();
    print_winner();
}
