//! Order, comparison, limits and wiring.

use crate::*;
use std::fs;
use std::io::Write;

const CAT: &str = r#"#include <stdio.h>
int main(void) { for (int byte; (byte = getchar()) != EOF;) putchar(byte); }"#;
const COUNT_BYTES: &str = r#"#include <stdio.h>
int main(void) { int count = 0; while (getchar() != EOF) count++; printf("%d\n", count); }"#;
/// Says its number, and wants twice that. With `twice`, it then asks for a second pass.
const INTERACTOR: &str = r#"#include <stdio.h>
int main(int count, char **args) {
    int n, reply;
    char path[4200];
    fscanf(fopen(args[1], "r"), "%d", &n);
    printf("%d\n", n);
    fflush(stdout);
    if (scanf("%d", &reply) != 1 || reply != 2 * n) return 43;
    snprintf(path, sizeof path, "%snextpass.in", args[3]);
    if (count > 4 && n < 100) fprintf(fopen(path, "w"), "%d\n", n * 10);
    return 42;
}"#;
/// Asks again with ten times the number, until that is large.
const REPEATING_VALIDATOR: &str = r#"#include <stdio.h>
int main(int count, char **args) {
    int n, reply;
    char path[4200];
    fscanf(fopen(args[1], "r"), "%d", &n);
    if (scanf("%d", &reply) != 1 || reply != 2 * n) return 43;
    snprintf(path, sizeof path, "%snextpass.in", args[3]);
    if (n < 100) fprintf(fopen(path, "w"), "%d\n", n * 10);
    return 42;
}"#;

#[test]
fn a_minimal_package_of_each_version_is_all_or_nothing_in_lexicographic_order() {
    let other = |name| format!("problem_format_version: {name}\n");
    for version in [LEGACY, DRAFT, FINAL, &other("legacy-icpc"), &other("2025-09-draft")] {
        let bench = Bench::kattis(version, "");
        bench.doubles("sample", &[3]).case("secret/2", "2", "4").case("secret/10", "100", "200");
        bench.case("secret/-off", "1", "no").case("secret/.off/1", "1", "no");
        let right = bench.submit(RIGHT);
        scores(right.has_verdict("AC"), 100.0, 100.0);
        assert_eq!(column(&right, "tests", "name"), ["sample/1", "secret/10", "secret/2"]);
        scores(bench.submit(WRONG_IF_LARGE).has_verdict("WA"), 0.0, 100.0);
        scores(bench.judge_with("odd.c", WRONG_IF_ODD, &["--all"]).has_verdict("WA"), 0.0, 100.0);
    }
}

#[test]
fn the_default_validator_takes_its_flags() {
    let cases = [
        ("", "Yes  a", "yES\na", "AC"),
        ("", "1.0", "1", "WA"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "a  b\n", "A b\n", "WA"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("float_tolerance 1e-3", "1000.9 0.0009", "1000 0", "AC"),
        ("float_absolute_tolerance 1e-3", "1000.9", "1000", "WA"),
        ("float_relative_tolerance 1e-3", "0.0009", "0", "WA"),
        ("float_relative_tolerance 1e-3", "1.0009e3", "1000", "AC"),
    ];
    for (flags, output, answer, verdict) in cases {
        let legacy = Bench::kattis(LEGACY, &format!("validator_flags: {flags}"));
        legacy.case("secret/1", output, answer).submit(CAT).has_verdict(verdict);
        let current = Bench::kattis(FINAL, "");
        let args = format!("output_validator_args: [{}]", flags.replace(' ', ", "));
        current.put("data/secret/test_group.yaml", args);
        current.case("secret/a/1", output, answer).submit(CAT).has_verdict(verdict);
    }
}

#[test]
fn a_test_has_its_own_arguments_files_and_hint() {
    let bench = Bench::kattis(FINAL, "constants: {word: {value: sun, loud: SUN}}");
    bench.put("data/secret/test_group.yaml", "args: ['{{word}}', '{{word.loud}}']");
    bench.case("secret/1", "", "sun SUN one").put("data/secret/1.files/in/note.txt", "one");
    bench.case("secret/2", "", "a b two").put("data/secret/2.files/in/note.txt", "two");
    bench.put("data/secret/2.yaml", "args: [a, b]\nhint: Read the note");
    let source = r#"#include <stdio.h>
        int main(int count, char **args) {
            char word[9];
            fscanf(fopen("in/note.txt", "r"), "%8s", word);
            printf("%s %s %s\n", args[1], args[2], word);
        }"#;
    bench.submit(source).has_verdict("AC");
    bench
        .put("data/secret/2.ans", "other")
        .submit(source)
        .has_verdict("WA")
        .prints("Read the note");
}

#[test]
fn settings_that_bapctools_has_yet_to_write_count_already() {
    let bench = Bench::kattis(FINAL, "");
    bench.case("secret/1", "Yes", "yes").submit(CAT).has_verdict("AC");
    let plan = "data:\n  secret:\n    test_group.yaml: {output_validator_args: [case_sensitive]}";
    bench.put("generators/generators.yaml", plan).submit(CAT).has_verdict("WA");
    bench.put("data/secret/test_group.yaml", "").submit(CAT).has_verdict("AC");
}

#[test]
fn flooding_an_interactor_that_pauses_between_replies_is_too_slow() {
    let unhurried = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            char line[9];
            while (fgets(line, sizeof line, stdin)) { usleep(500); puts("no"); fflush(stdout); }
            return 43;
        }"#;
    let flood =
        "#include <stdio.h>\nint main(void) { for (int n = 0; n < 2000000; n++) puts(\"?\"); }";
    let bench = Bench::kattis(FINAL, "type: interactive\nlimits: {time_limit: 0.2}");
    bench.case("secret/1", "", "").put("output_validator/v.c", unhurried);
    bench.submit(flood).has_verdict("TLE");
}

#[test]
fn inputs_arrive_byte_for_byte_unless_all_have_crlf() {
    let bench = Bench::kattis(FINAL, "");
    bench.case("secret/1", "a\r\n", "3").case("secret/2", "a\nb", "3");
    bench.submit(COUNT_BYTES).has_verdict("AC");
    bench.case("secret/1", "a\r\n", "2").case("secret/2", "a\r\nb\r\n", "4");
    bench.put("problem.yaml", "\u{feff}problem_format_version: 2025-09\r\nname: A\r\n");
    bench.submit(COUNT_BYTES).has_verdict("AC");
}

#[test]
fn limits_are_honoured() {
    let hog = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            volatile char *block = malloc(300 << 20);
            for (int at = 0; at < 300 << 20; at += 4096) block[at] = 1;
            puts("2");
        }"#;
    let flood = "#include <stdio.h>\nint main(void) { printf(\"%2000000d\", 2); }";
    let spin = "#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC / 2); }";
    let judged = |limits: &str, source: &str| {
        Bench::kattis(FINAL, &format!("limits: {{{limits}}}"))
            .doubles("secret", &[1])
            .submit(source)
    };
    judged("", hog).has_verdict("AC");
    judged("memory: 64", hog).has_verdict("MLE");
    judged("", flood).has_verdict("AC");
    judged("output: 1", flood).has_verdict("OLE");
    judged("time_limit: 0.1", spin).has_verdict("TLE");
    judged("code: 1", &format!("{RIGHT}{:1024}", "")).has_verdict("CE").prints("1 KiB");

    let bench = Bench::kattis(LEGACY, "");
    bench.doubles("secret", &[1]).put(".timelimit", "0.1\r\n").submit(spin).has_verdict("TLE");
    fs::remove_file(bench.path("problem/.timelimit")).unwrap();
    fs::remove_file(bench.path("problem/problem.yaml")).unwrap();
    bench.put("domjudge-problem.ini", "timelimit = '0.1'\n").submit(spin).has_verdict("TLE");

    let slow_jury = Bench::kattis(FINAL, "limits: {validation_time: 0.1}");
    slow_jury
        .doubles("secret", &[1])
        .put("output_validator/spin.c", spin.replace("}", "return 42; }"));
    slow_jury.submit(RIGHT).has_verdict("JE");
}

#[test]
fn an_absent_time_limit_follows_from_the_submissions_by_each_versions_rule() {
    let steady = |milliseconds: u32, output: u32| {
        format!(
            "#include <stdio.h>\n#include <time.h>\n\
             int main(void) {{ while (clock() < {milliseconds} * 1000); puts(\"{output}\"); }}"
        )
    };
    for (version, limit) in [(LEGACY, "it is 2 s"), (DRAFT, "it is 1 s"), (FINAL, "it is 3 s")] {
        let bench = Bench::kattis(version, "");
        fs::remove_file(bench.path("problem/.timelimit")).unwrap();
        bench.doubles("secret", &[1]).put("submissions/accepted/a.c", steady(220, 2));
        bench.put("submissions/wrong_answer/b.c", steady(1050, 0));
        bench.submit(RIGHT).has_verdict("AC").prints(limit);
    }
}

#[test]
fn interactive_problems_run_in_each_version() {
    for (version, settings, file) in [
        (LEGACY, "validation: custom interactive", "output_validators/talk/talk.c"),
        (DRAFT, "type: interactive", "output_validator/talk/talk.c"),
        (FINAL, "type: [pass-fail, interactive]", "output_validator/talk.c"),
    ] {
        let bench = Bench::kattis(version, settings);
        bench.put(file, INTERACTOR).case("secret/1", "7", "").case("secret/2", "100", "");
        bench.submit(RIGHT).has_verdict("AC");
        let wrong = bench.submit(WRONG_IF_LARGE);
        assert_eq!(column(wrong.has_verdict("WA"), "tests", "verdict"), ["AC", "WA"]);
    }
}

#[test]
fn each_pass_runs_on_what_the_validator_made_of_the_last() {
    for (kind, validator) in
        [("multi-pass", REPEATING_VALIDATOR), ("[multi-pass, interactive]", INTERACTOR)]
    {
        let bench = Bench::kattis(FINAL, &format!("type: {kind}"));
        bench.put("output_validator/v.c", validator).case("secret/1", "10", "");
        bench.put("data/secret/1.yaml", "output_validator_args: [twice]");
        bench.submit(RIGHT).has_verdict("AC");
        bench.submit(WRONG_IF_LARGE).has_verdict("WA");
        bench.case("secret/1", "1", "").submit(RIGHT).has_verdict("JE");
        bench.put("problem.yaml", format!("{FINAL}type: {kind}\nlimits: {{validation_passes: 3}}"));
        bench.submit(RIGHT).has_verdict("AC");
    }
}

#[test]
fn a_zip_or_a_kpp_runs_as_its_folder_does() {
    let bench = Bench::empty();
    bench.write("spin.c", "#include <time.h>\nint main(void) { while (clock() < 500000); }");
    bench.write("right.c", RIGHT);
    for name in ["double.zip", "double.kpp"] {
        let mut archive = zip::ZipWriter::new(fs::File::create(bench.path(name)).unwrap());
        for (file, contents) in [
            ("problem.yaml", "validation: custom"),
            (".timelimit", "0.2"),
            ("data/secret/1.in", "1"),
            ("data/secret/1.ans", "2"),
            ("output_validators/v/v.c", MARKING_VALIDATOR),
            ("output_validators/v/build", "#!/bin/sh\ncc -w v.c -o run\n"),
        ] {
            let options = zip::write::SimpleFileOptions::default().unix_permissions(0o644);
            archive.start_file(format!("double/{file}"), options).unwrap();
            archive.write_all(contents.as_bytes()).unwrap();
        }
        archive.finish().unwrap();
        let right = bench.run("run", &["--json", name, "right.c"]);
        assert_eq!(right.has_verdict("AC").report()["problem"], "double");
        bench.run("run", &["--json", name, "spin.c"]).has_verdict("TLE");
    }
}
