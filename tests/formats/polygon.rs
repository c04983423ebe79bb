//! Polygon packages, with a tiny header in place of testlib.

use super::*;
use serde_json::json;

const HEADER: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static long take(FILE *file) { long n; if (fscanf(file, "%ld", &n) != 1) exit(2); return n; }
static void quitp(double points) { fprintf(stderr, "points %g\n", points); exit(7); }
"#;
/// One too many earns 5 points.
const CHECKER: &str = r#"#include "testlib.h"
int main(int argc, char **argv) {
    long found = take(fopen(argv[2], "r")), right = take(fopen(argv[3], "r"));
    if (found == right + 1) quitp(5);
    return found != right;
}"#;
/// Prints the length of its first argument, and its second.
const GENERATOR: &str = r#"#include "testlib.h"
int main(int argc, char **argv) { printf("%zu %s\n", strlen(argv[1]), argv[2]); }"#;
const WRITER: &str = r#"#include "testlib.h"
int main(void) { fputs("100 1\n", fopen("4", "w")); fputs("200 2\n", fopen("5", "w")); }"#;
const VALIDATOR: &str = r#"#include "testlib.h"
int main(int argc, char **argv) {
    int is_small = argc == 5 && !strcmp(argv[3], "--group") && !strcmp(argv[4], "small");
    return strcmp(argv[1], "--testset") || take(stdin) > (is_small ? 10 : 1000) ? 3 : 0;
}"#;
const SCORED: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="sum">
  <names><name language="russian" value="Сумма"/><name language="english" value="A &amp; B"/></names>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>300</time-limit>
      <memory-limit>67108864</memory-limit>
      <test-count>5</test-count>
      <input-path-pattern>tests\%02d</input-path-pattern>
      <answer-path-pattern>tests\%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0" points="0.0"/>
        <test method="generated" cmd="gen &quot;a  b&quot; 2" group="small" points="10.0"/>
        <test method="generated" cmd="gen it's\ 3" group="small" points="20.0"/>
        <test method="generated" cmd="many" from-file="4" group="large" points="0"/>
        <test method="generated" cmd="many" from-file="5" group="large" points="50"/>
      </tests>
      <groups>
        <group name="0" points-policy="each-test"/>
        <group name="large" points="50.0" points-policy="complete-group">
          <dependencies><dependency group="small"/></dependencies>
        </group>
        <group name="small" points-policy="each-test"/>
      </groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/testlib.h" type="h.g++"/></resources>
    <executables><executable><source path="files\gen.c" type="c.gcc"/></executable></executables>
  </files>
  <assets>
    <checker type="testlib">
      <source path="files/check.c" type="c.gcc"/>
      <testset><tests><test verdict="ok"/><test verdict="wrong-answer"/></tests></testset>
    </checker>
    <validators><validator>
      <source path="files/val.c" type="c.gcc"/>
      <testset><tests><test verdict="invalid" testset="tests" group="small"/></tests></testset>
    </validator></validators>
    <solutions>
      <solution tag="wrong-answer">
        <source path="solutions/small.c" type="c.gcc"/>
        <extra-tags><extra-tag group="small" tag="accepted"/></extra-tags>
      </solution>
      <solution tag="main"><source path="solutions/main.c" type="c.gcc"/></solution>
      <solution tag="accepted"><source path="solutions/old.scala" type="scala"/></solution>
      <solution tag="do-not-run"><source path="solutions/draft.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>
"#;

/// A standard package, as Windows would have it. Its tests are 1 2, 4 2, 5 3, 100 1 and 200 2.
pub fn scored() -> Bench {
    package(&[
        ("problem.xml", &format!("\u{feff}{}", SCORED.replace('\n', "\r\n"))),
        ("tests/01", "1 2\r\n"),
        ("files/testlib.h", HEADER),
        ("files/check.c", CHECKER),
        ("files/gen.c", GENERATOR),
        ("files/many.c", WRITER),
        ("files/val.c", VALIDATOR),
        ("files/tests/validator-tests/01", "11 1\n"),
        ("files/tests/checker-tests/01", "1 1\n"),
        ("files/tests/checker-tests/01.o", "2\n"),
        ("files/tests/checker-tests/01.a", "2\n"),
        ("files/tests/checker-tests/02", "1 1\n"),
        ("files/tests/checker-tests/02.o", "7\n"),
        ("files/tests/checker-tests/02.a", "2\n"),
        ("solutions/main.c", &adder("a + b")),
        ("solutions/small.c", &adder("a > 10 ? 0 : a + b")),
        ("solutions/old.scala", "begin end."),
        ("solutions/draft.c", "unfinished"),
    ])
}

/// One test, 1 2, with those attributes on `<judging>` and those elements after it.
pub fn minimal(judging: &str, rest: &str) -> Bench {
    let xml = format!(
        "<problem>\n<judging {judging}><testset name='tests'/></judging>\n{rest}</problem>"
    );
    package(&[("problem.xml", &xml), ("tests/01", "1 2\n"), ("tests/01.a", "3\n")])
}

#[test]
fn a_standard_package_makes_its_inputs_and_answers() {
    let bench = scored();
    let known =
        adder("a == 1 ? 3 : a == 4 ? 6 : a == 5 ? 8 : a == 100 ? 101 : a == 200 ? 202 : -9");
    let finished = scores(&bench, &known, "AC", 80.0);
    assert_eq!(column(&finished, "groups", "name"), json!(["0", "small", "large"]));
    assert_eq!(column(&finished, "groups", "max_score"), json!([0, 30, 50]));
    assert!(!bench.path("problem/tests/02").exists());
    judge_zipped(&bench, &known).has_verdict("AC");
}

#[test]
fn groups_score_by_their_policies_and_dependencies() {
    let bench = scored();
    scores(&bench, &adder("a == 100 ? 0 : a + b"), "WA", 30.0);
    scores(&bench, &adder("a == 4 ? 0 : a + b"), "WA", 20.0);
    scores(&bench, &adder("a == 1 ? 0 : a + b"), "WA", 80.0);
}

#[test]
fn a_checker_gives_points_or_percents() {
    let (bench, near) = (scored(), adder("a + b + 1"));
    scores(&bench, &near, "AC", 5.0 + 5.0 + 5.0);
    edit(&bench, "problem.xml", "<judging", "<judging treat-points-from-checker-as-percent='true'");
    scores(&bench, &near, "AC", 4.0);
}

#[test]
fn limits_are_in_milliseconds_and_bytes() {
    let bench = scored();
    bench.judge("spin.c", &program("for (;;);")).has_verdict("TLE").has_message("300 ms");
    let greedy = program(
        "volatile char *p = malloc(99 << 20); for (int i = 0; i < 99 << 20; i += 4096) p[i] = 1;",
    );
    edit(&bench, "problem.xml", ">300<", ">5000<");
    bench.judge("greedy.c", &greedy).has_verdict("MLE").has_message("64 MiB");
}

#[test]
fn verify_holds_solutions_to_their_tags() {
    let bench = scored();
    bench.run("verify", &["problem"]).has_status(0).prints("small.c").prints("old.scala");
    add(&bench, &[("solutions/small.c", &adder("a > 4 ? 0 : a + b"))]);
    bench.run("verify", &["problem"]).has_status(1);

    let bench = scored();
    edit(&bench, "problem.xml", "<extra-tag group=\"small\" tag=\"accepted\"/>", "");
    add(&bench, &[("solutions/small.c", &adder("a > 10 ? abort(), 0 : 0"))]);
    bench.run("verify", &["problem"]).has_status(1);
    edit(&bench, "problem.xml", "tag=\"wrong-answer\"", "tag=\"rejected\"");
    bench.run("verify", &["problem"]).has_status(0);
}

#[test]
fn verify_runs_the_validator_by_group_and_the_tests_of_the_jury() {
    for (name, contents, shown) in [
        ("files/gen.c", program(r#"printf("11 %s\n", argv[2]);"#), "val.c"),
        ("files/tests/validator-tests/01", "10 1\n".into(), "validator-tests/1"),
        ("files/tests/checker-tests/02.o", "2\n".into(), "checker-tests/2"),
    ] {
        let bench = scored();
        add(&bench, &[(name, &contents)]);
        assert_ne!(bench.run("verify", &["problem"]).prints(shown).status, Some(0));
    }
}

#[test]
fn the_checker_reads_what_the_interactor_wrote_and_the_main_solution_sets_the_answer() {
    let interactor = r#"#include "testlib.h"
    int main(int argc, char **argv) {
        long secret = take(fopen(argv[1], "r")), guess, count = 0;
        do {
            guess = take(stdin), count++;
            printf("%d\n", (secret > guess) - (secret < guess)), fflush(stdout);
        } while (guess != secret);
        fprintf(fopen(argv[2], "w"), "%ld\n", count);
    }"#;
    let guesser = |first: u8| {
        program(&format!(
            r#"for (int n = {first}, r = 1; r; n += r) printf("%d\n", n), fflush(stdout), scanf("%d", &r);"#
        ))
    };
    let bench = minimal(
        "",
        "<assets><checker><source path='check.c'/></checker>
        <interactor><source path='files/talk.c'/></interactor>
        <solutions><solution tag='main'><source path='main.c'/></solution></solutions></assets>",
    );
    edit(
        &bench,
        "problem.xml",
        "'tests'/>",
        "'tests'><tests><test points='10'/></tests></testset>",
    );
    fs::remove_file(bench.path("problem/tests/01.a")).unwrap();
    add(&bench, &[("files/testlib.h", HEADER), ("check.c", CHECKER), ("tests/01", "5\n")]);
    add(&bench, &[("files/talk.c", interactor), ("main.c", &guesser(3))]);
    scores(&bench, &guesser(7), "AC", 10.0);
    scores(&bench, &guesser(2), "AC", 5.0);
    scores(&bench, &guesser(1), "WA", 0.0);
    scores(&bench, &program("abort();"), "RE", 0.0);
    judge_zipped(&bench, &guesser(3)).has_verdict("AC");
}

#[test]
fn named_files_replace_the_streams() {
    let bench = minimal("input-file='sum.in' output-file='sum.out'", "");
    let filed = adder("a + b").replace(
        "long a,",
        r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout); long a,"#,
    );
    scores(&bench, &filed, "AC", 100.0);
    scores(&bench, &program("puts(\"3\");"), "WA", 0.0).has_message("sum.out");
}

#[test]
fn resources_for_solutions_are_built_with_them() {
    let resource = |name: &str| {
        format!(
            "<file for-types='c.*' path='files/{name}'><stages><stage name='compile'/></stages>
            <assets><asset name='solution'/></assets></file>"
        )
    };
    let resources = resource("driver.c") + &resource("sum.h");
    let bench = minimal("", &format!("<files><resources>{resources}</resources></files>"));
    let driver = format!("#include \"sum.h\"\n{}", adder("sum(a, b)"));
    add(&bench, &[("files/driver.c", &driver), ("files/sum.h", "long sum(long, long);\n")]);
    scores(&bench, "#include \"sum.h\"\nlong sum(long a, long b) { return a + b; }", "AC", 100.0);
}

#[test]
fn standard_checkers_with_no_source_have_built_in_equals() {
    for (name, answer, right, wrong) in [
        ("wcmp", "a b", r"a\nb", "A b"),
        ("ncmp", "1 2", r"1\n2", "01 2"),
        ("lcmp", "a b", r"a  b\n\n", r"a\nb"),
        ("nyesno", "YES NO", "yes No", "yes yes"),
        ("rcmp4", "100", "100.009", "100.02"),
    ] {
        let bench = minimal("", &format!("<assets><checker name='std::{name}.cpp'/></assets>"));
        add(&bench, &[("tests/01.a", answer)]);
        scores(&bench, &program(&format!("puts(\"{right}\");")), "AC", 100.0);
        scores(&bench, &program(&format!("puts(\"{wrong}\");")), "WA", 0.0);
    }
}

#[test]
fn where_no_test_has_points_the_score_is_what_the_checker_gives() {
    let bench = minimal("", "<assets><checker><source path='check.c'/></checker></assets>");
    let tests =
        "<testset name='tests'><tests><test points='0.0'/><test points='0.0'/></tests></testset>";
    edit(&bench, "problem.xml", "<testset name='tests'/>", tests);
    let checker =
        "#include \"testlib.h\"\nint main(int n, char **v) { quitp(take(fopen(v[2], \"r\"))); }";
    add(
        &bench,
        &[("testlib.h", HEADER), ("check.c", checker), ("tests/02", "300 4\n"), ("tests/02.a", "")],
    );
    assert_eq!(bench.judge("a.c", &adder("a + b")).has_status(0).score(), 307.0);
    add(&bench, &[("check.c", &program(""))]);
    scores(&bench, &adder("a + b"), "AC", 100.0);
}

#[test]
#[ignore = "needs g++"]
fn cpp_is_built_to_the_standard_that_its_type_declares() {
    let assets = "<assets><checker><source path='check.cpp' type='cpp.g++14'/></checker><solutions>\
        <solution tag='main'><source path='a.cpp' type='cpp.msys2-mingw64-9-g++17'/></solution>\
        </solutions></assets>";
    let bench = minimal("", assets);
    add(&bench, &[("check.cpp", "int main() { return __cplusplus != 201402; }")]);
    add(&bench, &[("a.cpp", "int main() { return __cplusplus != 201703; }")]);
    bench.run("run", &["--json", "problem", "problem/a.cpp"]).has_verdict("AC");
    bench.judge("own.cpp", "int main() { return __cplusplus <= 201703; }").has_verdict("AC");
}

#[test]
#[ignore = "needs g++"]
#[cfg(target_arch = "x86_64")]
fn a_source_for_a_32_bit_compiler_computes_with_extended_precision() {
    const SOURCE: &str = "volatile float large = 1e8f, small = 1;\n\
        int main() { return large + small - large != 1; }";
    for (kind, verdict) in [("cpp.g++17", "AC"), ("cpp.gcc11-64-winlibs-g++20", "RE")] {
        let assets = format!(
            "<assets><checker><source path='check.cpp' type='cpp.g++14'/></checker><solutions>\
            <solution tag='main'><source path='a.cpp' type='{kind}'/></solution></solutions></assets>"
        );
        let bench = minimal("", &assets);
        add(&bench, &[("check.cpp", "int main() {}"), ("a.cpp", SOURCE)]);
        bench.run("run", &["--json", "problem", "problem/a.cpp"]).has_verdict(verdict);
    }
}

#[test]
#[ignore = "needs clang++"]
fn a_compiler_with_no_extended_precision_reports_the_fault_of_the_source() {
    let assets = "<assets><checker><source path='check.cpp' type='cpp.g++14'/></checker><solutions>\
        <solution tag='main'><source path='a.cpp' type='cpp.g++17'/></solution></solutions></assets>";
    let bench = minimal("", assets);
    add(&bench, &[("check.cpp", "int main() {}"), ("a.cpp", "int main() { return oops; }")]);
    bench.write("settings/juiz/languages.toml", "[cpp]\ntools = ['clang++']");
    let mut command = bench.command("run", &["problem", "problem/a.cpp"]);
    crate::common::Finished::of(command.env("XDG_CONFIG_HOME", bench.path("settings")))
        .prints("oops");
}
