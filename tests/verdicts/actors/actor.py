"""Does what its first argument says. Called as a checker or an interactor, it asks for 3 + 4."""

import functools
import os
import sys
import threading
import time


def total(line):
    return sum(map(int, line.split()))


def depth(left):
    return depth(left - 1) + 1 if left else 0


@functools.cache
def remembered(left):
    return remembered(left - 1) + 1 if left else 0


mode = sys.argv[1] if len(sys.argv) > 1 else "count"
if len(sys.argv) == 4:
    print("3 4", flush=True)
    sys.exit(42 if sys.stdin.readline().strip() == "7" else 43)
if mode == "count":
    print(sum(1 for _ in sys.stdin))
elif mode in ("greet", "editor"):
    if mode == "editor":
        import readline  # noqa: F401
    print(f"Hello\n{len(input('Name: '))} letters\nBye")
elif mode == "beside":
    reader = threading.Thread(target=lambda: print(total(sys.stdin.readline())))
    reader.start()
    time.sleep(0.05)
    print("Numbers?")
    while reader.is_alive():
        time.sleep(0.005)
elif mode == "devices":
    with open("/dev/stdin") as source, open("/dev/stdout", "w") as target:
        print(total(source.read()), file=target)
else:
    answer = total(sys.stdin.readline()) + (mode == "wrong")
    while mode == "spin":
        pass
    while mode == "flood":
        print("7" * 500)
    if mode == "sleep":
        time.sleep(600)
    if mode == "small":
        kept = [[str(i)] * 20 for i in range(4_000_000)]
    if mode == "huge":
        kept = [1] * 50_000_000
    if mode == "vast":
        kept = [1] * (1 << 47)
    if mode == "garbage":
        kept = [None] * 1000
        for i in range(200_000):
            kept[i % 1000] = [i] * 300
    if mode == "deep":
        answer += depth(200_000) - 200_000
    if mode == "memo":
        answer += remembered(200_000) - 200_000
    if mode == "endless":
        depth(-1)
    if mode == "threads":
        threads = [threading.Thread(target=depth, args=[100]) for _ in range(4)]
        for thread in threads:
            thread.start()
    if mode == "stray":
        threading.Thread(target=total, args=["no number"]).start()
        sys.exit()
    if mode == "crash":
        raise ValueError("last words")
    if mode == "exit":
        sys.exit(3)
    if mode == "noisy":
        sys.stderr.write(("x" * 1023 + "\n") * 4096)
    if mode == "fork":
        try:
            answer += os.fork() + 1
        except OSError:
            pass
    print(answer)
    if mode == "mute":
        sys.stdin.readline()
