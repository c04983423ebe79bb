// Calls one of the submission's functions, with no help from its main.
//
//     vote Ana=2 Rui=0 Rui Eva    sets up two candidates, then votes for Rui and for Eva
//     print_winner Ana=2 Rui=0    sets up two candidates, then calls print_winner
//
// A run checks one election, because a submission may keep state in globals of its own. The
// submission comes first, and every name here has a prefix, so that none of its names can clash.

// The preprocessor replaces whole names only: main_best stays as it is. Under its new name, a main
// with no return would draw a warning.
#pragma GCC diagnostic ignored "-Wreturn-type"
#define main grader_unused_main
#include "submission.c"
#undef main

#include <stdio.h>

static void grader_set_up(char *grader_argument, char *grader_equals)
{
    *grader_equals = '\0';
    int grader_votes = 0;
    sscanf(grader_equals + 1, "%d", &grader_votes);
    candidates[candidate_count].name = grader_argument;
    candidates[candidate_count].votes = grader_votes;
    candidate_count++;
}

int main(int grader_argc, char *grader_argv[])
{
    candidate_count = 0;
    for (int grader_i = 2; grader_i < grader_argc; grader_i++)
    {
        char *grader_argument = grader_argv[grader_i];
        char *grader_equals = __builtin_strchr(grader_argument, '=');
        if (grader_equals != NULL)
        {
            grader_set_up(grader_argument, grader_equals);
            continue;
        }
        // vote gets a copy, which it may change.
        char *grader_name = __builtin_strdup(grader_argument);
        const char *grader_result = vote(grader_name) ? "true" : "false";
        printf("vote(\"%s\") returned %s\n", grader_argument, grader_result);
    }

    if (__builtin_strcmp(grader_argv[1], "print_winner") == 0)
    {
        print_winner();
        return 0;
    }
    for (int grader_i = 0; grader_i < candidate_count; grader_i++)
        printf("%s has %d\n", candidates[grader_i].name, (int) candidates[grader_i].votes);
    return 0;
}
