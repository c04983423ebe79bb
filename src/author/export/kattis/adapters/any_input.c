// Takes any input: the problem was exported without a validator of its own.
int main(void) { return 42; }
