#!/bin/sh
# Stands in for clang: calls gcc without the flags that only clang knows.
constant='^(static +)?const +((unsigned|signed|int|long|short|size_t|u?int[0-9]+_t)[a-z ]*) +'

# clang lets `const int N = 26;` size a global array, and gcc does not. This prints the path of a
# copy in which such constants are macros of the same type, and fails if there are none.
with_macros() {
    script=
    for name in $(sed -nE "s/$constant(\w+) *=.*/\4/p" "$1"); do
        grep -Eq "^[A-Za-z_][^(=]*\[[^]]*\b$name\b" "$1" || continue
        script="${script}s/$constant$name *= *([^;]+);/#define $name ((\2) (\4))/;"
    done
    [ -n "$script" ] && copy=$(mktemp -d)/${1##*/} || return 1
    { printf '#line 1 "%s"\n' "$1" && sed -E "$script" "$1"; } >"$copy" && echo "$copy"
}

for word; do
    shift
    case $word in
    -Qunused-arguments | -ferror-limit=* | -f*color-diagnostics | -Weverything | -W*gnu-*) ;;
    -fsanitize=integer | -fsanitize=unsigned-integer-overflow) ;;
    # These are part of gcc's -Wall or -Wextra, and not of clang's.
    -Werror) set -- "$@" -Werror -Wno-error=maybe-uninitialized -Wno-error=implicit-fallthrough \
        -Wno-error=format-overflow -Wno-error=format-truncation -Wno-error=type-limits ;;
    *.c)
        if [ -f "$word" ] && copy=$(with_macros "$word"); then
            set -- "$@" -iquote "$(dirname "$word")" "$copy"
        else
            set -- "$@" "$word"
        fi ;;
    *) set -- "$@" "$word" ;;
    esac
done
exec "$COMPILER" "$@"
