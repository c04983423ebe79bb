//! Python runs that are forked from a started interpreter. A sandbox starts its first run afresh, and
//! forks the rest, so each script here is given several tests.

use crate::common::{Bench, Finished};
use crate::probe::{FORKING, Lab, PATIENT, UNGUARDED};
use serde_json::{Value, json};

/// True in a fork, whose first environment named the server.
const IS_FORK: &str = "b'JUIZ_FORK_SERVER' in open('/proc/self/environ', 'rb').read()";

/// Judges the script on tests with those inputs and answers, after a first that it leaves at once.
fn judge(settings: &str, script: &str, tests: &[(&str, &str)], options: &[&str]) -> Finished {
    let bench = Bench::new(settings);
    bench.add_test("secret/0", "first", "");
    for (number, (input, answer)) in tests.iter().enumerate() {
        bench.add_test(&format!("secret/{}", number + 1), input, answer);
    }
    let must_be_fork = if options == UNGUARDED { "True" } else { IS_FORK };
    let source = format!(
        "import os, sys\nline = input()\nif line == 'first': sys.exit()\n\
         if not ({must_be_fork}): os._exit(99)\n{script}"
    );
    bench.judge_with("a.py", &source, &[&["--all", "-j", "1"], options].concat())
}

/// Returns each later test's verdict and message.
fn results(finished: &Finished) -> Vec<(String, String)> {
    let report = finished.report();
    let text = |test: &Value, key: &str| test[key].as_str().unwrap_or_default().to_owned();
    let tests = report["tests"].as_array().unwrap()[1..].iter();
    tests.map(|test| (text(test, "verdict"), text(test, "message"))).collect()
}

mod python {
    use super::*;

    #[test]
    #[ignore = "needs Python 3.10 or later"]
    fn a_fork_sees_what_a_fresh_interpreter_sees() {
        const FACTS: &str = r#"
import sys
modules, names = sorted(sys.modules), sorted(globals())
import hashlib, os, resource, signal, threading
def depth():
    try: return depth() + 1
    except RecursionError: return 0
sys.setrecursionlimit(300)
streams = [(it.name, it.mode, it.encoding, it.errors, it.line_buffering, it.seekable(), type(it.buffer))
    for it in (sys.stdin, sys.stdout, sys.stderr, sys.__stdin__)]
limits = [resource.getrlimit(getattr(resource, "RLIMIT_" + it)) for it in "CPU STACK FSIZE NOFILE CORE".split()]
signal.pthread_kill(threading.main_thread().ident, 0)
facts = (modules, names, sys.argv, sys.path, len(sys.path_hooks), sys.path_importer_cache.get(__file__, 1), sys.flags, sorted(os.environ), depth(), sys._getframe().f_back,
    streams, limits, os.listdir("/proc/self/fd"), os.listdir(), os.getcwd() == os.environ["HOME"], os.getpgrp() == os.getpid(),
    os.getuid(), threading.get_native_id() == os.getpid(), signal.getsignal(signal.SIGINT).__name__,
    signal.pthread_sigmask(signal.SIG_BLOCK, []), open("/dev/stdin").read(), list({"a", "b", "c", "d"}))
print(IS_FORK, hashlib.md5(repr(facts).encode()).hexdigest()[:12], __import__("random").getrandbits(32))
"#;
        let test = |number| {
            format!(
                "[[test]]\nname = 't{number}'\ninput = 'x'\nargs = ['a b', '', 'é']\noutput = '?'\n"
            )
        };
        let bench = Bench::new(&format!("{PATIENT}{}", (0..4).map(test).collect::<String>()));
        let source = FACTS.replace("IS_FORK", IS_FORK);
        let report = bench.judge_with("a.py", &source, &["--all", "-j", "1"]).report();
        let words = |test: &Value| -> Vec<String> {
            let line = test["difference"]["actual"].as_str().unwrap_or_else(|| panic!("{test}"));
            line.split_whitespace().map(Into::into).collect()
        };
        let runs: Vec<_> = report["tests"].as_array().unwrap().iter().map(words).collect();
        let column = |at: usize| runs.iter().map(|run| &*run[at]).collect::<Vec<_>>();
        assert_eq!(column(0), ["False", "True", "True", "True"]);
        assert_eq!(column(1), [&*runs[0][1]; 4]);
        assert_eq!(column(2).into_iter().collect::<std::collections::HashSet<_>>().len(), 4);
    }

    #[test]
    #[ignore = "needs Python 3.10 or later"]
    fn a_fork_has_streams_that_fit_a_file_or_a_terminal() {
        let on_file = |name, is_fork| {
            format!("[[test]]\nname = '{name}'\ninput = 'x'\noutput = '{is_fork} True False'\n")
        };
        let on_terminal = "[[test]]\nname = 'b'\ndialogue = \"True False True\\n\"\n";
        let tests = [&on_file("a", "False"), on_terminal, &on_file("c", "True")].concat();
        let source = format!(
            "import sys\nprint({IS_FORK}, sys.stdin.seekable(), sys.stdout.line_buffering)"
        );
        let bench = Bench::new(&format!("{PATIENT}{tests}"));
        bench.judge_with("a.py", &source, &["--all", "-j", "1"]).has_verdict("AC");
    }

    #[test]
    #[ignore = "needs Python 3.10 or later"]
    fn a_fork_ends_as_a_fresh_interpreter_does() {
        let endings = [
            ("print(1, end='')", "AC"),
            ("print(1); sys.exit()", "AC"),
            ("print(1); sys.exit(3)", "RE"),
            ("print(1); exit(4)", "RE"),
            ("print(1); raise SystemExit(5)", "RE"),
            ("print(1); sys.exit('words')", "RE"),
            ("print(1); sys.exit(256)", "AC"),
            ("print(1); 1 / 0", "RE"),
            ("print(1); raise KeyboardInterrupt", "RE"),
            ("print(1); del __file__; sys.exit(6)", "RE"),
            ("try: sys.exit(7)\nexcept SystemExit as it: print(it.code - 6)", "AC"),
            (
                "try: sys.exit(0)\nexcept SystemExit as it: print(it.code + 1); raise SystemExit(8)",
                "RE",
            ),
            ("import atexit; atexit.register(print, 1)", "AC"),
            ("import threading; threading.Timer(0.05, print, [1]).start()", "AC"),
            ("class Last:\n def __del__(self): print(1)\nlast = Last()", "AC"),
            ("out = open(1, 'w'); out.write('1')", "AC"),
            ("sys.stdout = open(1, 'w'); print(1)", "AC"),
            ("sys.stdout.buffer.write(b'1')", "AC"),
            ("sys.stdout.flush = lambda: None; sys.stdout.buffer.write(b'1')", "AC"),
            ("import atexit; out = open(1, 'w'); out.write('1'); atexit._run_exitfuncs()", "AC"),
            ("import atexit; atexit._clear(); out = open(1, 'w'); out.write('1')", "AC"),
            ("print(1); type('A', (), {'quit': sys.exit})().quit(0)", "AC"),
            ("print(1); sys.stdout.close()", "AC"),
            ("print(1); os.close(1)", "RE"),
            ("def last():\n try: yield\n finally: print(1)\nit = last(); next(it)", "AC"),
            ("import gc; out = open(1, 'w'); out.write('1'); gc.freeze()", "AC"),
            ("import ctypes; ctypes.CDLL(None).puts(b'1')", "AC"),
            (
                "old = {*sys.modules}; import ctypes; ctypes.CDLL(None).puts(b'1')\nfor it in {*sys.modules} - old: del sys.modules[it]",
                "AC",
            ),
        ];
        let inputs = endings.map(|(code, _)| json!(code).to_string());
        let tests: Vec<_> = inputs.iter().map(|input| (&**input, "1")).collect();
        let [forked, fresh] = [&[][..], UNGUARDED]
            .map(|options| results(&judge(PATIENT, "exec(eval(line))", &tests, options)));
        for (((code, verdict), forked), fresh) in endings.iter().zip(forked).zip(fresh) {
            assert_eq!((*code, &*forked.0), (*code, *verdict), "{}", forked.1);
            assert_eq!(forked, fresh, "{code}");
        }
    }

    #[test]
    #[ignore = "needs Python 3.10 or later"]
    fn a_fork_has_the_limits_and_leaves_nothing_to_the_next() {
        let settings = "time_limit = 1\nmemory_limit = 64\nallow_processes = true";
        let clean = "print(hasattr(os, 'mark'), os.listdir(), os.environ.get('MARK'))";
        let tests = [
            ("while True: pass", ""),
            ("block = b'x' * (80 << 20)", ""),
            ("os.fork() or exec('while True: pass'); os.wait()", ""),
            (
                "os.mark = os.environ['MARK'] = 'x'; open('left', 'w'); os.fork() or __import__('time').sleep(60)",
                "",
            ),
            (clean, "False [] None"),
        ];
        let finished = judge(settings, "exec(line)", &tests, &[]);
        let verdicts: Vec<_> = results(&finished).into_iter().map(|(verdict, _)| verdict).collect();
        assert_eq!(verdicts, ["TLE", "MLE", "TLE", "AC", "AC"], "{finished:?}");
        let last = &finished.report()["tests"][5];
        assert!(last["memory_kib"].as_u64().unwrap() < 60 << 10, "{last}");
    }

    const ATTEMPT: &str = "import ctypes, socket\nlibc = ctypes.CDLL(None)\n\
        try: print('refused' if eval(line) == -1 else 'done')\nexcept OSError: print('refused')";

    #[test]
    #[ignore = "needs Python 3.10 or later"]
    fn a_fork_is_confined_as_any_run() {
        let lab = Lab::new("");
        let secret = lab.secret("file");
        let attempts = [
            format!("open({secret:?})"),
            format!("open({secret:?}, 'a')"),
            format!("open('/proc/{}/status')", std::process::id()),
            "socket.socket()".into(),
            "os.fork() or os._exit(0)".into(),
            "os.setpgid(0, 0)".into(),
            "libc.prctl(4, 1)".into(),
            "[os.dup(0) for _ in range(300)] and 0".into(),
        ];
        let expect = |attempts: &[String], result, options| {
            let tests: Vec<_> = attempts.iter().map(|attempt| (&**attempt, result)).collect();
            judge(PATIENT, ATTEMPT, &tests, options).has_verdict("AC");
        };
        expect(&attempts, "refused", &[]);
        // The last is a limit, which holds without isolation too.
        expect(&attempts[..attempts.len() - 1], "done", UNGUARDED);
    }

    /// The server's id is near the fork's own. Signal 0
    /// only asks whether a signal could be sent.
    #[test]
    #[ignore = "needs Python 3.10 or later"]
    fn a_fork_cannot_reach_its_server() {
        const SEARCH: &str = "def can(attempt):\n try: attempt(); return True\n except OSError: return False\n\
            attempts = (lambda: os.kill(pid, 0), lambda: os.killpg(pid, 0), lambda: open(f'/proc/{pid}/mem', 'rb'),\n\
             lambda: os.listdir(f'/proc/{pid}/fd'))\nreached = []\n\
            for pid in range(max(2, os.getpid() - 300), os.getpid() + 300): reached += [pid for it in attempts if can(it)]\n\
            print(reached == [os.getpid()] * 4 or reached, can(lambda: os.kill(-1, 0)))";
        for settings in [PATIENT, FORKING] {
            judge(settings, SEARCH, &[("x", "True False"); 2], &[]).has_verdict("AC");
        }
    }

    #[test]
    #[ignore = "needs Python 3.10 or later"]
    fn validators_that_take_turns_are_forked() {
        let bench = Bench::new(PATIENT);
        (0..3).for_each(|number| {
            bench.add_test(&format!("secret/{number}"), number.to_string(), "1")
        });
        for name in ["a", "b"] {
            let source = format!("assert (int(input()) > 0) == ({IS_FORK})");
            bench.write(&format!("problem/validators/{name}.py"), source);
        }
        bench
            .run("verify", &["problem", "-j", "1"])
            .prints("ok    inputs        given to 2 validators");
    }

    #[test]
    #[ignore = "needs Python 3.10 or later"]
    fn other_settings_for_python_start_each_run_afresh() {
        let bench = Bench::new(PATIENT);
        (0..3).for_each(|number| bench.add_test(&format!("secret/{number}"), "", "False"));
        bench.write("settings/juiz/languages.toml", "[python]\nextra_flags = ['-E']");
        bench.write("a.py", format!("print({IS_FORK})"));
        let mut command = bench.command("run", &["problem", "a.py", "--json", "-j", "1"]);
        Finished::of(command.env("XDG_CONFIG_HOME", bench.path("settings"))).has_verdict("AC");
    }
}
