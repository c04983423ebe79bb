#!/bin/sh
# The validator may exit with 0 for a valid input, where Kattis wants 42.
"${0%/*}/validator/run" "$@"
case $? in
0 | 42) exit 42 ;;
*) exit 43 ;;
esac
