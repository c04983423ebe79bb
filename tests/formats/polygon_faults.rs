//! What is refused in a Polygon package, and how.

use super::polygon::{minimal, scored};
use super::*;

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    refused(&minimal("run-count='2'", "")).prints("run-count").prints("problem.xml:2:");
    refused(&minimal("input-file='../x'", "")).prints("no name for the input-file");
    for (checker, shown) in [
        ("name='std::fcmp.cpp'", "std::fcmp.cpp"),
        ("type='ejudge'", "`ejudge`"),
        ("type='testlib'", "checker's source is not in the package"),
    ] {
        refused(&minimal("", &format!("<assets><checker {checker}/></assets>"))).prints(shown);
    }
}

#[test]
fn all_faults_are_reported_at_once_with_their_lines() {
    let bench = scored();
    for (old, new) in [
        (">300<", ">soon<"),
        (">5</test-count", ">6</test-count"),
        ("cmd=\"gen it", "cmd=\"lost it"),
        (
            "<dependency group=\"small\"/>",
            "<dependency group=\"smal\"/><dependency group=\"large\"/>",
        ),
    ] {
        edit(&bench, "problem.xml", old, new);
    }
    fs::remove_file(bench.path("problem/tests/01")).unwrap();
    refused(&bench)
        .prints("problem.xml:6:")
        .prints("`soon`")
        .prints("says 6 tests")
        .prints("`tests/01` is not in the package")
        .prints("generator `lost`")
        .prints("did you mean `small`?")
        .prints("depends on itself");
}

#[test]
fn an_answer_needs_a_main_solution_to_make_it() {
    let bench = scored();
    edit(&bench, "problem.xml", "solutions/main.c", "solutions/old.scala");
    refused(&bench).prints("`tests/01.a` is not in the package").prints("in a known language");
    edit(&bench, "problem.xml", "solutions/old.scala", "solutions/lost.c");
    let finished = refused(&bench);
    finished.prints("neither is the main solution, `solutions/lost.c`");
    assert_eq!(finished.stderr.matches("error:").count(), 1);
}

#[test]
fn no_path_leads_out_of_the_package() {
    let bench = scored();
    bench.write("outside/01", "1 2\n");
    edit(&bench, "problem.xml", r"tests\%02d<", "../outside/%02d<");
    refused(&bench).prints("`../outside/01` is not in the package");
}

#[test]
fn broken_xml_is_an_error_with_a_place() {
    let deep = "<a>".repeat(100_000);
    for xml in ["", "<problem>\n<judging>", "<problem>\n</judging>", "<problem a=b/>", &deep] {
        refused(&package(&[("problem.xml", xml)])).prints("not valid XML").prints("problem.xml:");
    }
    refused(&package(&[("problem.xml", "\n<problem>\n<é></b>")])).prints("problem.xml:3:4");
    for xml in ["<problem/>", "\n<?xml version='1.0'?><!DOCTYPE problem><problem/>"] {
        refused(&package(&[("problem.xml", xml)])).prints("no testset");
    }
}
