// Called as `checker INPUT ANSWER FEEDBACK_DIR/`, with the submission's output on stdin.
// Exit status 42 accepts, 43 rejects, and anything else says that the package is at fault.
#include <stdio.h>
#include <stdlib.h>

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
    int n, a[1001], largest = 0;
    if (!input || fscanf(input, "%d", &n) != 1 || n > 1000) return 1;
    for (int i = 1; i <= n; i++) {
        if (fscanf(input, "%d", &a[i]) != 1) return 1;
        if (a[i] > largest) largest = a[i];
    }

    // The output may be anything at all: empty, enormous, or not text.
    int position;
    char extra;
    if (scanf("%9d", &position) != 1) return reject("the output is not a number");
    if (scanf(" %c", &extra) == 1) return reject("the output goes on after the position");
    if (position < 1 || position > n) return reject("the position is outside the list");
    if (a[position] < largest) return reject("a larger number is elsewhere");
    return 42;
}
