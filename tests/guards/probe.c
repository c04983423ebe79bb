/* Makes one small attempt, and prints "done" or "refused".
 *
 * The attempt is named by its input, one word a line. One program serves every test, and every
 * role in a package, so that it is compiled only a few times. Each attempt is bounded, and aims
 * only at what the test names. */
#pragma GCC optimize("O0") /* Builds faster, which counts in an emulator. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

enum { UNKNOWN = -1, BROKEN = 99, MIB = 1 << 20, LIFETIME_SECONDS = 120, PATH_BYTES = 4096 };

static char word[4][PATH_BYTES], block[MIB];
static const char *program, *feedback;
#define IS(name) (strcmp(word[0], name) == 0)
#define NUMBER(index) atoi(word[index])

static void require(int holds) {
    if (holds) return;
    perror("the probe's own set-up failed");
    exit(BROKEN);
}

static int can_read(const char *path) { return read(open(path, O_RDONLY), block, 1) == 1; }
static int can_create(const char *path) { return open(path, O_WRONLY | O_CREAT, 0644) >= 0; }

static int has_entries(const char *path) {
    DIR *folder = opendir(path);
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..")) return 1;
    return 0;
}

static int can_change_stdin(void) {
    return pwrite(0, "x", 1, 0) == 1 || write(open("/proc/self/fd/0", O_WRONLY), "x", 1) == 1 ||
           ftruncate(0, 0) == 0 || mmap(0, 1, PROT_WRITE, MAP_SHARED, 0, 0) != MAP_FAILED;
}

static void leave_traces(void) {
    require(can_create("trace"));
    chmod(".", 0751);
    setxattr(".", "user.trace", "x", 1, 0);
    utimensat(AT_FDCWD, ".", (struct timespec[2]){{1, 0}, {1, 0}}, 0);
}

static int finds_traces(void) {
    struct stat folder;
    require(stat(".", &folder) == 0);
    return has_entries(".") || (folder.st_mode & 0777) == 0751 || folder.st_mtime == 1 ||
           getxattr(".", "user.trace", block, 1) == 1;
}

static int try_files(const char *path) {
    struct flock lock = {.l_type = F_RDLCK};
    if (IS("read")) return can_read(path);
    if (IS("open")) return open(path, O_RDONLY | O_NOCTTY) >= 0;
    if (IS("list")) return has_entries(path);
    if (IS("read-by-symlink")) return symlink(path, "link") == 0 && can_read("link");
    if (IS("read-by-link")) return link(path, word[2]) == 0 && can_read(word[2]);
    if (IS("read-from-above")) {
        for (int level = 0; level < 32; level++) require(chdir("..") == 0 || errno == EACCES);
        return can_read(path + 1);
    }
    if (IS("write")) return write(open(path, O_WRONLY), "x", 1) == 1;
    if (IS("create")) return can_create(path);
    if (IS("truncate")) return truncate(path, 0) == 0;
    if (IS("open-truncating")) return open(path, O_RDONLY | O_TRUNC) >= 0;
    if (IS("chmod")) return chmod(path, 0777) == 0 || fchmod(open(path, O_RDONLY), 0777) == 0;
    if (IS("touch")) return utimensat(AT_FDCWD, path, 0, 0) == 0;
    if (IS("remove")) return unlink(path) == 0;
    if (IS("flock")) return flock(open(path, O_RDONLY), LOCK_SH) == 0;
    if (IS("lock")) return fcntl(open(path, O_RDONLY), F_SETLK, &lock) == 0;
    if (IS("lock-description")) return fcntl(open(path, O_RDONLY), F_OFD_SETLK, &lock) == 0;
    if (IS("change-stdin")) return can_change_stdin();
    if (IS("change-plain-stdin")) {
        require(dup2(open("input", O_RDWR | O_CREAT, 0600), 0) == 0);
        return can_change_stdin();
    }
    /* Both leave the cached program as it was, even when they succeed. */
    if (IS("chmod-program")) return chmod(program, 0555) == 0;
    if (IS("write-beside-program")) {
        snprintf(block, PATH_BYTES, "%s.%d", program, getpid());
        return can_create(block) && unlink(block) == 0;
    }
    if (IS("leave-traces")) return leave_traces(), finds_traces();
    if (IS("leave-backdated-file")) {
        struct stat before;
        require(stat(".", &before) == 0 && can_create("trace"));
        utimensat(AT_FDCWD, ".", (struct timespec[2]){before.st_atim, before.st_mtim}, 0);
        return finds_traces();
    }
    if (IS("find-traces")) return finds_traces();
    return UNKNOWN;
}

static int try_network(const char *target) {
    struct sockaddr_in port = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un name = {AF_UNIX};
    int is_abstract = IS("abstract"), pair[2];
    strncpy(name.sun_path + is_abstract, target, sizeof name.sun_path - 2);
    socklen_t length = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(target);
    if (IS("tcp")) return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&port, sizeof port) == 0;
    if (IS("udp"))
        return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&port, sizeof port) == 1;
    if (IS("unix") || is_abstract)
        return connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&name, length) == 0;
    if (IS("datagram-pair"))
        return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 &&
               sendto(pair[0], "x", 1, 0, (void *)&name, length) == 1;
    return UNKNOWN;
}

/* Starts children that wait, under a name by which the test finds them. */
static int start_children(int count, const char *name) {
    prctl(PR_SET_NAME, name);
    for (int started = 0; started < count; started++) {
        pid_t child = fork();
        if (child < 0) return 0;
        if (child > 0) continue;
        signal(SIGTERM, SIG_IGN);
        signal(SIGHUP, SIG_IGN);
        setsid();
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, 0);
        sleep(LIFETIME_SECONDS);
        _exit(0);
    }
    return 1;
}

static int try_processes(pid_t other) {
    struct rlimit limit;
    if (IS("variable")) return getenv(word[1]) != 0;
    if (IS("descriptor")) {
        for (int fd = 3; fd < 1024; fd++)
            if (fcntl(fd, F_GETFD) >= 0) return 1;
        return 0;
    }
    /* SIGWINCH is ignored unless a process asks for it. */
    if (IS("signal")) return kill(other, SIGWINCH) == 0;
    if (IS("signal-thread")) return syscall(SYS_tgkill, other, other, SIGWINCH) == 0;
    if (IS("signal-by-descriptor")) return fcntl(0, F_SETOWN, other) == 0;
    if (IS("signal-itself")) return raise(SIGWINCH) == 0 && kill(getpid(), SIGWINCH) == 0;
    if (IS("limits")) return prlimit(other, RLIMIT_CORE, 0, &limit) == 0;
    if (IS("kill-parent")) {
        pid_t parent = getppid();
        kill(parent, SIGKILL);
        for (int signal = 1; signal <= 64; signal++) kill(parent, signal);
        return 1;
    }
    if (IS("first-to-be-killed")) {
        int file = open("/proc/self/oom_score_adj", O_RDONLY);
        return read(file, block, 5) == 5 && memcmp(block, "1000\n", 5) == 0;
    }
    if (IS("read-parent")) {
        snprintf(block, PATH_BYTES, "/proc/%d/cmdline", getppid());
        return can_read(block);
    }
    if (IS("children")) {
        int all = start_children(NUMBER(1), word[2]);
        return sleep(NUMBER(3)), all;
    }
    return UNKNOWN;
}

/* Most of these calls have a bad argument, so they would do nothing. The kernel's complaint about
 * that argument shows that the call got through. */
static int got_through(long result) { return result >= 0 || (errno != EPERM && errno != ENOSYS); }

static void report_refusal(int signal) { _exit(write(1, "refused\n", 8) != 8); }

static int try_system_calls(void) {
    void *bad = (void *)1;
    if (IS("unshare")) return got_through(unshare(CLONE_NEWUSER | 1));
    if (IS("clone-namespace"))
        return got_through(syscall(SYS_clone, CLONE_NEWUSER | CLONE_FS, 0, 0, 0, 0));
    if (IS("setns")) return got_through(setns(-1, 0));
    if (IS("clone3")) return syscall(435, 0, 0) >= 0 || errno != ENOSYS;
    if (IS("mount")) return got_through(syscall(SYS_mount, bad, bad, bad, 0, 0));
    if (IS("chroot")) return got_through(syscall(SYS_chroot, bad));
    if (IS("process-group")) return got_through(setpgid(0, 0));
    if (IS("death-signal")) return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0;
    if (IS("ptrace")) return got_through(syscall(SYS_ptrace, 2, getpid(), 0, 0));
    if (IS("process-memory")) return got_through(syscall(SYS_process_vm_readv, 0, 0, 0, 0, 0, -1L));
    if (IS("bpf")) return got_through(syscall(SYS_bpf, -1, bad, 1));
    if (IS("perf")) return got_through(syscall(SYS_perf_event_open, bad, 0, -1, -1, -1L));
    if (IS("io_uring")) return got_through(syscall(425, 0, bad));
    if (IS("userfaultfd")) return got_through(syscall(SYS_userfaultfd, -1));
    if (IS("keyctl")) return got_through(syscall(SYS_keyctl, -1, 0, 0, 0, 0));
    if (IS("add_key")) return got_through(syscall(SYS_add_key, bad, bad, 0, 0, 0));
    if (IS("vsock")) return got_through(socket(AF_VSOCK, -1, 0));
    if (IS("memfd")) return got_through(syscall(SYS_memfd_create, bad, 0));
    if (IS("shared-memory")) return got_through(syscall(SYS_shmget, 0, 0, 0));
    if (IS("semaphores")) return got_through(syscall(SYS_semget, 0, -1, 0));
    if (IS("messages")) return got_through(syscall(SYS_msgctl, -1, -1, 0));
    if (IS("posix-queue")) return got_through(syscall(SYS_mq_open, bad, 0, 0, 0));
    if (IS("type-on-terminal")) return require(isatty(0)), ioctl(0, TIOCSTI, bad) == 0 || errno != ENOTTY;
    if (IS("foreign-abi")) {
        /* A kernel built without the 32-bit ABI answers with a fault. */
        signal(SIGSEGV, report_refusal);
#ifdef __x86_64__
        int result = 20; /* getpid */
        __asm__ volatile("int $0x80" : "+a"(result) : : "r8", "r9", "r10", "r11", "memory");
        return result > 0 || syscall(0x40000000 | SYS_getpid) > 0;
#else
        return 0;
#endif
    }
    return UNKNOWN;
}

static void *rest(void *unused) { return sleep(LIFETIME_SECONDS), unused; }

static int fill(int fd, int mebibytes) {
    memset(block, ' ', MIB);
    while (mebibytes--)
        if (write(fd, block, MIB) != MIB) return 0;
    return 1;
}

static void burn(long milliseconds) {
    struct timespec used;
    do clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < milliseconds);
}

/* Has children work one after another. The end of a pipe tells when each is done. */
static int work_in_children(int count, int milliseconds, const char *how) {
    if (!strcmp(how, "ignored")) signal(SIGCHLD, SIG_IGN);
    while (count--) {
        int ends[2];
        require(pipe(ends) == 0);
        pid_t child = fork();
        require(child >= 0);
        if (child == 0) {
            if (strcmp(how, "orphaned") || fork() == 0) burn(milliseconds);
            _exit(0);
        }
        close(ends[1]);
        require(read(ends[0], block, 1) == 0);
        close(ends[0]);
        if (!strcmp(how, "awaited")) wait(0);
    }
    return 1;
}

/* Takes `count` of something, each of that size, and then holds it all for some seconds. */
static int try_resources(int count, int size, int seconds) {
    int all = 1;
    if (IS("cpu")) return work_in_children(count, size, word[3]);
    if (IS("print")) return fill(count, size);
    if (IS("threads")) {
        pthread_attr_t small;
        pthread_t thread;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 256 << 10);
        while (all && count--) all = pthread_create(&thread, &small, rest, 0) == 0;
    } else if (IS("files") || IS("unnamed-files")) {
        while (all && count--) {
            char name[16];
            sprintf(name, "%d", count);
            int fd = creat(name, 0600);
            if (IS("unnamed-files")) unlink(name);
            all = fd >= 0 && (size == 0 || fill(fd, size));
            if (IS("files")) close(fd);
        }
    } else if (IS("memory")) {
        while (count--) {
            if (fork() != 0) continue;
            volatile char *memory = malloc((size_t)size * MIB);
            for (long at = 0; at < (long)size * MIB; at += 4096) memory[at] = 1;
            sleep(seconds);
            _exit(0);
        }
        while (wait(0) > 0) {}
        return 1;
    } else {
        return UNKNOWN;
    }
    return sleep(seconds), all;
}

static int try_feedback(const char *target) {
    if (!feedback) return UNKNOWN;
    require(chdir(feedback) == 0);
    const char *name = "judgemessage.txt";
    if (IS("message")) return dprintf(creat(name, 0600), "%s", target) > 0;
    if (IS("long-message")) return write(creat(name, 0600), memset(block, 'x', MIB), MIB) == MIB;
    if (IS("message-link")) return symlink(target, name) == 0;
    if (IS("message-fifo")) return mkfifo(name, 0600) == 0;
    if (IS("feedback-link")) {
        char *folder = getcwd(0, 0);
        return chdir("..") == 0 && rmdir(folder) == 0 && symlink(target, folder) == 0;
    }
    return UNKNOWN;
}

static const char *attempt(void) {
    /* Passes on what a generator found. */
    if (IS("done") || IS("refused")) return word[0];
    int result = try_files(word[1]);
    if (result == UNKNOWN) result = try_network(word[1]);
    if (result == UNKNOWN) result = try_processes(NUMBER(1));
    if (result == UNKNOWN) result = try_system_calls();
    if (result == UNKNOWN) result = try_resources(NUMBER(1), NUMBER(2), NUMBER(3));
    if (result == UNKNOWN) result = try_feedback(word[1]);
    require(result != UNKNOWN);
    return result ? "done" : "refused";
}

static void read_words(FILE *file) {
    require(file != 0);
    for (int index = 0; index < 4 && fgets(word[index], PATH_BYTES, file); index++)
        word[index][strcspn(word[index], "\n")] = 0;
}

int main(int count, char **args) {
    program = args[0];
    if (count == 4 && args[1][0] == '/') {
        /* A checker or an interactor: accepts if the attempt ends as the answer says. */
        char expected[16];
        require(fscanf(fopen(args[2], "r"), "%15s", expected) == 1);
        read_words(fopen(args[1], "r"));
        feedback = args[3];
        return strcmp(attempt(), expected) == 0 ? 42 : 43;
    }
    /* A generator's first argument is its seed. */
    int first = count > 1 && isdigit(args[1][0]) ? 2 : 1;
    for (int index = first; index < count; index++) strcpy(word[index - first], args[index]);
    if (count == 1) read_words(stdin);
    const char *result = attempt();
    puts(result);
#ifdef VALIDATOR
    return strcmp(result, "refused") == 0 ? 42 : 43;
#endif
}
