// Called as `interactor INPUT ANSWER FEEDBACK_DIR/`. It reads what the submission prints, and the
// submission reads what it prints. Exit status 42 accepts, and 43 rejects.
#include <stdio.h>

static const char *feedback;

static int reject(const char *reason) {
    char path[4096];
    snprintf(path, sizeof path, "%s/judgemessage.txt", feedback);
    FILE *file = fopen(path, "w");
    if (file) fputs(reason, file);
    return 43;
}

int main(int argc, char **argv) {
    if (argc < 4) return 1;
    feedback = argv[3];
    FILE *input = fopen(argv[1], "r");
    int secret, guess;
    if (!input || fscanf(input, "%d", &secret) != 1) return 1;

    for (int guesses = 0; guesses < 10; guesses++) {
        if (scanf("%9d", &guess) != 1) return reject("expected a guess");
        puts(secret > guess ? "higher" : secret < guess ? "lower" : "correct");
        fflush(stdout);  // Or both sides would wait for ever.
        if (guess == secret) {
            char extra;
            return scanf(" %c", &extra) == 1 ? reject("output follows the right guess") : 42;
        }
    }
    return reject("10 guesses did not find the number");
}
