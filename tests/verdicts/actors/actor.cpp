// Does what its first argument says. Called as a checker or an interactor, it asks for 3 + 4.
#include <bits/stdc++.h>
#include <unistd.h>
using namespace std;

static volatile char table[400 << 20];
static void *volatile kept;

static int sum(istream &input) {
    string line;
    int a = 0, b = 0;
    getline(input, line);
    sscanf(line.c_str(), "%d %d", &a, &b);
    return a + b;
}

int main(int count, char **args) {
    ios::sync_with_stdio(false);
    string mode = count > 1 ? args[1] : "count", line;
    if (count == 4) {
        cout << "3 4" << endl;
        return sum(cin) == 7 ? 42 : 43;
    }
    if (mode == "count") {
        long lines = 0;
        while (getline(cin, line)) lines++;
        return !(cout << lines << '\n');
    }
    if (mode == "greet") {
        cout << "Name: ";
        getline(cin, line);
        return !(cout << "Hello\n" << line.size() << " letters\nBye\n");
    }
    if (mode == "beside") {
        atomic<int> answer{0};
        thread reader([&] { answer = sum(cin); });
        usleep(50000);
        cout << "Numbers?" << endl;
        while (!answer) usleep(5000);
        reader.join();
        return !(cout << answer << '\n');
    }
    if (mode == "devices") {
        ifstream input("/dev/stdin");
        return !(ofstream("/dev/stdout") << sum(input) << '\n');
    }
    cin.tie(nullptr);
    int answer = sum(cin);
    function<int(int)> depth = [&](int left) { return left ? depth(left - 1) + 1 : 0; };
    if (mode == "wrong") answer++;
    if (mode == "spin") for (;;) table[0] = 1;
    if (mode == "sleep") this_thread::sleep_for(600s);
    if (mode == "flood") for (;;) cout << string(50, '7') << '\n';
    if (mode == "small") for (int i = 0; i < 4000000; i++) kept = new string(100, 'x');
    if (mode == "huge") kept = new vector<char>(400 << 20, 1);
    if (mode == "vast") kept = new vector<char>(1L << 50);
    if (mode == "static") for (size_t i = 0; i < sizeof table; i += 4096) table[i] = 1;
    if (mode == "garbage") for (int i = 0; i < 400; i++) kept = vector<char>(1 << 20, 1).data();
    if (mode == "deep") answer += depth(200000) - 200000;
    if (mode == "threads") {
        vector<future<int>> parts;
        for (int i = 0; i < 4; i++) parts.push_back(async(launch::async, depth, 1));
        for (auto &part : parts) answer += part.get() - 1;
    }
    if (mode == "crash") throw runtime_error("last words");
    if (mode == "exit") return 3;
    if (mode == "noisy") for (int i = 0; i < 4096; i++) cerr << string(1023, 'x') + '\n';
    if (mode == "fork") answer += fork() >= 0;
    cout << answer << '\n';
    if (mode == "mute") sum(cin);
}
