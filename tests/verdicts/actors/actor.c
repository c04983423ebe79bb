// Does what its first argument says. Called as a checker or an interactor, it asks for 3 + 4.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define IS(name) (!strcmp(mode, name))
#define MIB (1 << 20)

static char line[1 << 16];
static volatile char table[400 * MIB];
static atomic_int has_read;
static void *volatile kept;

static int sum(FILE *input) {
    int a = 0, b = 0;
    if (fgets(line, sizeof line, input)) sscanf(line, "%d %d", &a, &b);
    return a + b;
}

static void touch(volatile char *bytes, long size) {
    for (long i = 0; i < size; i += 4096) bytes[i] = 1;
}

static int depth(int left) {
    volatile int frame[16] = {1};
    return left ? depth(left - 1) * frame[0] + frame[0] : 0;
}

static void *burn(void *milliseconds) {
    struct timespec used = {0};
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < (long)milliseconds)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return NULL;
}

static void *read_sum(void *unused) {
    has_read = sum(stdin);
    return unused;
}

int main(int count, char **args) {
    const char *mode = count > 1 ? args[1] : "count";
    pthread_t threads[4];
    if (count == 4) {
        puts("3 4");
        fflush(stdout);
        return sum(stdin) == 7 ? 42 : 43;
    }
    if IS("count") {
        long lines = 0;
        while (fgets(line, sizeof line, stdin)) lines++;
        return printf("%ld\n", lines) < 0;
    }
    if IS("greet") {
        printf("Name: ");
        fgets(line, sizeof line, stdin);
        return printf("Hello\n%zu letters\nBye\n", strlen(line) - 1) < 0;
    }
    if IS("beside") {
        pthread_create(threads, NULL, read_sum, NULL);
        usleep(50000);
        puts("Numbers?");
        while (!has_read) usleep(5000);
        return printf("%d\n", has_read) < 0;
    }
    if IS("devices") return fprintf(fopen("/dev/stdout", "w"), "%d\n", sum(fopen("/dev/stdin", "r"))) < 0;
    int answer = sum(stdin);
    if IS("wrong") answer++;
    if IS("spin") burn((void *)60000);
    if IS("sleep") sleep(600);
    if IS("flood") for (;;) puts("77777777777777777777777777777777777777777777777777");
    if IS("small") for (int i = 0; i < 4000000; i++) touch(kept = malloc(100), 1);
    if IS("huge") touch(kept = malloc(400 * MIB), 400 * MIB);
    if IS("static") touch(table, sizeof table);
    if IS("garbage") for (int i = 0; i < 400; i++) touch(kept = malloc(MIB), MIB), free(kept);
    if IS("deep") answer += depth(200000) - 200000;
    if IS("endless") answer += depth(-1);
    if IS("threads") {
        for (int i = 0; i < 4; i++) pthread_create(threads + i, NULL, burn, (void *)(count > 2 ? atol(args[2]) : 1));
        for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    }
    if IS("crash") assert(!"last words");
    if IS("null") answer = *(int *)kept;
    if IS("exit") return 3;
    if IS("noisy") for (int i = 0; i < 4096; i++) fprintf(stderr, "%1023d\n", i);
    if IS("fork") answer += fork() >= 0;
    printf("%d\n", answer);
    if IS("mute") sum(stdin);
}
