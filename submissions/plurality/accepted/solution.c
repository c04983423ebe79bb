#include <cs50.h>
#include <stdio.h>
#include <string.h>

#define MAX 9

typedef struct
{
    string name;
    int votes;
} candidate;

// Only the first candidate_count entries are in use.
candidate candidates[MAX];
int candidate_count;

bool vote(string name);
void print_winner(void);

int main(int argc, string argv[])
{
    candidate_count = argc - 1;
    if (candidate_count < 1)
    {
        printf("Usage: plurality CANDIDATE...\n");
        return 1;
    }
    if (candidate_count > MAX)
    {
        printf("An election takes at most %d candidates.\n", MAX);
        return 2;
    }
    for (int i = 0; i < candidate_count; i++)
    {
        candidates[i] = (candidate) {.name = argv[i + 1], .votes = 0};
    }

    for (int waiting = get_int("Number of voters: "); waiting > 0; waiting--)
    {
        if (!vote(get_string("Vote: ")))
        {
            printf("Invalid vote.\n");
        }
    }
    print_winner();
}

bool vote(string name)
{
    for (int i = 0; i < candidate_count; i++)
    {
        if (strcmp(candidates[i].name, name) == 0)
        {
            candidates[i].votes++;
            return true;
        }
    }
    return false;
}

void print_winner(void)
{
    int most = 0;
    for (int i = 0; i < candidate_count; i++)
    {
        if (candidates[i].votes > most)
        {
            most = candidates[i].votes;
        }
    }
    for (int i = 0; i < candidate_count; i++)
    {
        if (candidates[i].votes == most)
        {
            printf("%s\n", candidates[i].name);
        }
    }
}
