// A stand-in for the CS50 library, all in one header, so that there is nothing to link.
//
// Each get_* function takes a prompt as printf does, and asks again until a line holds a value of
// its type and nothing else. At the end of input, get_string returns NULL and the others return
// their type's largest value.
#ifndef CS50_H
#define CS50_H

// Programs count on the real header for all of these but stdio.h.
#include <float.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

typedef char *string;

// Prints the prompt, and returns the next line without its line break, on the heap.
static inline string cs50_ask(const char *prompt, va_list values)
{
    if (prompt != NULL)
    {
        va_list copy;
        va_copy(copy, values);
        vprintf(prompt, copy);
        va_end(copy);
    }
    fflush(stdout);

    int next = getchar();
    if (next == EOF)
        return NULL;
    string line = NULL;
    for (size_t length = 0, capacity = 0;; length++, next = getchar())
    {
        if (length == capacity)
        {
            capacity = 2 * capacity + 32;
            string larger = (string) realloc(line, capacity);
            if (larger == NULL)
            {
                free(line);
                return NULL;
            }
            line = larger;
        }
        if (next == '\n' || next == EOF)
        {
            line[length > 0 && line[length - 1] == '\r' ? length - 1 : length] = '\0';
            return line;
        }
        line[length] = (char) next;
    }
}

// Whether the line has only digits, signs and points: no blanks, exponent, "0x" or "inf".
static inline bool cs50_is_plain_number(const char *line)
{
    const char *at = line;
    while ((*at >= '0' && *at <= '9') || *at == '+' || *at == '-' || *at == '.')
        at++;
    return at != line && *at == '\0';
}

// `limit` stands for the end of input, so it is refused as an answer.
static inline long long cs50_ask_integer(const char *prompt, va_list values, long long limit)
{
    for (string line; (line = cs50_ask(prompt, values)) != NULL;)
    {
        char *rest;
        long long number = strtoll(line, &rest, 10);
        // strtoll gives LLONG_MIN for anything lower too.
        bool in_range = number != LLONG_MIN && number >= -limit - 1 && number < limit;
        bool valid = cs50_is_plain_number(line) && *rest == '\0' && in_range;
        free(line);
        if (valid)
            return number;
    }
    return limit;
}

static inline double cs50_ask_real(const char *prompt, va_list values, double limit)
{
    for (string line; (line = cs50_ask(prompt, values)) != NULL;)
    {
        char *rest;
        double number = strtod(line, &rest);
        bool in_range = number >= -limit && number < limit;
        bool valid = cs50_is_plain_number(line) && *rest == '\0' && in_range;
        free(line);
        if (valid)
            return number;
    }
    return limit;
}

static inline char cs50_ask_character(const char *prompt, va_list values)
{
    for (string line; (line = cs50_ask(prompt, values)) != NULL;)
    {
        char first = line[0];
        bool valid = first != '\0' && line[1] == '\0';
        free(line);
        if (valid)
            return first;
    }
    return CHAR_MAX;
}

#define CS50_GETTER(type, name, answer)                                                            \
    static inline type name(const char *prompt, ...)                                               \
    {                                                                                              \
        va_list values;                                                                            \
        va_start(values, prompt);                                                                  \
        type result = (type) answer;                                                               \
        va_end(values);                                                                            \
        return result;                                                                             \
    }

// The text that get_string returns lasts until the program ends.
CS50_GETTER(string, get_string, cs50_ask(prompt, values))
CS50_GETTER(char, get_char, cs50_ask_character(prompt, values))
CS50_GETTER(int, get_int, cs50_ask_integer(prompt, values, INT_MAX))
CS50_GETTER(long, get_long, cs50_ask_integer(prompt, values, LONG_MAX))
CS50_GETTER(long long, get_long_long, cs50_ask_integer(prompt, values, LLONG_MAX))
CS50_GETTER(float, get_float, cs50_ask_real(prompt, values, FLT_MAX))
CS50_GETTER(double, get_double, cs50_ask_real(prompt, values, DBL_MAX))

#undef CS50_GETTER

#endif
