//! The table, `--json` and `--junit`.

use crate::*;
use std::fs;

fn with_groups(count: usize) -> Bench {
    let group = |number| format!("[[group]]\nname = 'part{number}'\npoints = 5\n");
    let bench = Bench::new(&(0..count).map(group).collect::<String>());
    for number in 0..count {
        bench.add_test(&format!("part{number}/1"), format!("1 {number}"), (1 + number).to_string());
    }
    bench.write("problem/submissions/partial/first.c", program("printf(\"%d\\n\", a);"));
    bench
}

#[test]
fn the_table_fits_and_is_plain_with_any_number_of_groups() {
    for count in [2, 5, 8, 12, 60] {
        let finished = verify(&with_groups(count));
        let text = &finished.has_status(0).prints(&format!("part{}", count - 1)).stdout;
        assert!(
            text.lines().all(|line| line.chars().count() <= 100) && !text.contains('\x1b'),
            "{text}"
        );
        let cells = |verdict| text.split_whitespace().filter(|word| *word == verdict).count();
        assert_eq!([cells("AC"), cells("WA")], [1, count], "{text}");
    }
}

#[test]
fn json_has_a_line_for_each_package_even_a_bad_one() {
    let bench = with_groups(2);
    bench.write("bad/problem.toml", "title = 1");
    let results = bench.run("verify", &["--json", "."]).has_status(2).reports();
    let [bad, good] = &results[..] else { panic!("{results:#?}") };
    assert_eq!([&bad["problem"], &bad["status"]], ["bad", "bad_package"]);
    assert!(bad["error"].as_str().unwrap().contains("problem.toml:1"));
    assert_eq!([&good["status"], &good["submissions"][0]["groups"][1]["verdict"]], ["ok", "WA"]);
}

#[test]
fn junit_names_each_failure_and_keeps_text_text() {
    let bench = sums("");
    bench.add_test("secret/<&>", "1 2", "3");
    bench.write("problem/submissions/wrong_answer/sum.c", SUM);
    bench.write("bad/problem.toml", "title = 1");
    for _ in 0..2 {
        bench.run("verify", &["--junit", "problem/out.xml", "."]).has_status(2);
    }
    let xml = fs::read_to_string(bench.path("problem/out.xml")).unwrap();
    for part in
        ["failures=\"2\" errors=\"1\"", "secret/&lt;&amp;&gt;", "message=\"expected WA, got AC\""]
    {
        assert!(xml.contains(part), "{part} is not in {xml}");
    }
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
}

#[test]
fn junit_overwrites_no_part_of_a_package() {
    let bench = sums("");
    for file in ["problem/problem.toml", "problem/tests/secret/1.in"] {
        let before = fs::read(bench.path(file)).unwrap();
        bench.run("verify", &["--junit", file, "problem"]).has_status(2).prints("would overwrite");
        assert_eq!(fs::read(bench.path(file)).unwrap(), before);
    }
}
