//! `--csv`.

use crate::*;

#[test]
fn a_row_for_each_student_and_no_grade_for_one_not_judged() {
    let bench = mixed_class();
    let finished = run(&bench, &["--class", "class", "--json", "--csv", "grades.csv"]);
    assert_eq!(finished.has_status(2).reports().len(), 4);
    let csv = read(&bench, "grades.csv");
    let lines: Vec<_> = csv.split_terminator("\r\n").collect();
    let [head, abel, ana, eva, rui] = lines[..] else { panic!("{csv}") };
    assert_eq!(
        head,
        "\u{feff}student,score,max_score,verdict,language,submission,error,adds zero,adds two"
    );
    assert!(abel.starts_with("abel,,3,,,class/abel.zip,\"cannot unpack") && abel.ends_with("\",,"));
    assert_eq!([ana, eva], ["ana,3,3,AC,c,class/ana.c,,AC,AC", "eva,1,3,WA,c,class/eva.c,,AC,WA"]);
    assert!(rui.starts_with("rui,0,3,CE,c,class/rui.c,") && rui.ends_with(",SKIP,SKIP"));
}

#[test]
fn groups_have_their_scores() {
    let bench =
        Bench::new("[[group]]\nname = 'a'\npoints = 30\n[[group]]\nname = 'b'\npoints = 70\n");
    bench.add_test("a/1", "1 0", "1");
    bench.add_test("b/1", "1 2", "3");
    bench.write("eva.c", FIRST);
    run(&bench, &["eva.c", "--csv", "grades.csv"]).has_status(1).prints("Difference");
    let end = ",a (score),b (score),a/1,b/1\r\neva,30,100,WA,c,eva.c,,30,0,AC,WA\r\n";
    assert!(read(&bench, "grades.csv").ends_with(end));
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let cases = [
        ("=SUM(A1)", "'=SUM(A1)"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@A1", "'@A1"),
        (" =1", "' =1"),
        ("\t=1", "\\t=1"),
        ("a;=1", "\"a;'=1\""),
        ("007", "'007"),
        ("1e5", "'1e5"),
        ("3-4", "'3-4"),
        ("March 1", "'March 1"),
        ("TRUE", "'TRUE"),
        ("123456789012345678", "'123456789012345678"),
        ("20231234", "20231234"),
        ("a1234", "a1234"),
        ("May", "May"),
        ("João", "João"),
        ("Silva, \"Ana\"", "\"Silva, \"\"Ana\"\"\""),
        ("two\nlines", "two\\nlines"),
    ];
    let bench = Bench::new("[[test]]\nname = '=1+1'\ninput = '1 2'\noutput = '3'\n");
    cases.iter().for_each(|(name, _)| drop(bench.write(&format!("class/{name}.c"), SUM)));
    run(&bench, &["--class", "class", "--csv", "grades.csv"]).has_status(0);
    let csv = read(&bench, "grades.csv");
    assert!(csv.contains(",'=1+1\r\n") && csv.lines().count() == cases.len() + 1, "{csv}");
    for (_, cell) in cases {
        assert!(csv.contains(&format!("\n{cell},100,100,AC,")), "{cell} is not in {csv}");
    }
}
