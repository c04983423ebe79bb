//! `juiz statement`: formulas in Markdown, other formats' statements, and booklets.

use crate::common::{Bench, Finished, package};
use crate::statement::{assert_in_order, body, render, with_statement};
use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

pub fn kattis(name: &str, statement: impl AsRef<[u8]>) -> Bench {
    let bench = Bench::empty();
    bench.write("problem/problem.yaml", "name: Sum");
    bench.write("problem/.timelimit", "2");
    for (test, text) in [("sample/1", "shown"), ("secret/1", "SECRET")] {
        bench.write(&format!("problem/data/{test}.in"), text);
        bench.write(&format!("problem/data/{test}.ans"), text);
    }
    bench.write(&format!("problem/{name}"), statement);
    bench
}

pub fn polygon(path: &str, kind: &str, statement: &str) -> Bench {
    let bench = Bench::empty();
    let xml = format!(
        "<problem short-name='p'><statements><statement language='russian' path='{path}' \
        type='{kind}'/></statements><judging><testset name='tests'><time-limit>1000</time-limit>\
        <memory-limit>268435456</memory-limit><input-path-pattern>tests/%d</input-path-pattern>\
        <answer-path-pattern>tests/%d.a</answer-path-pattern><tests><test sample='true'/></tests>\
        </testset></judging></problem>"
    );
    bench.write("problem/problem.xml", xml);
    bench.write("problem/tests/1", "TEST");
    bench.write("problem/tests/1.a", "TEST");
    bench.write(&format!("problem/{path}"), statement);
    bench
}

#[track_caller]
pub fn quiet_body(finished: &Finished) -> String {
    assert_eq!(finished.stderr, "");
    body(finished)
}

#[test]
fn formulas_are_found_before_markdown_is_parsed() {
    let markdown = "| $|a|$ | b |\n|---|---|\n| $|x| * |y| * z$ | $u \\| v$ |\n\n\
        $$\ng\n=\n- h\n$$\n\n> $$\n> p\n> + q\n> $$\n\n\\(k_1 k_2\\) and \\[ m^2 \\]\n\n\
        \\begin{gather*}\nw\n\\end{gather*}\n\n<center>$c$</center>\n\n\
        a\\[i\\], \\[1\\], `$d$`, [$e$](http://a.example/$f$), $5-$6.";
    let page = quiet_body(&render(&with_statement("", markdown)));
    assert_in_order(&page, &["<mi>a</mi>", "<th>b</th>", "<mi>z</mi>", "|</mo><mi>v</mi>"]);
    assert_in_order(&page, &["<mi>g</mi><mo>=</mo>", "<mi>p</mi><mo>+</mo><mi>q</mi>", "<msub>"]);
    assert_in_order(&page, &["<math display=\"block\"><msup>", "<mi>w</mi>", "<center><math>"]);
    assert_in_order(&page, &["a[i], [1], <code>$d$</code>", "/$f$\"", "<mi>e</mi>", "$5-$6."]);
    assert!(!page.contains("<li>") && !page.contains("<em>"), "{page}");
}

#[test]
fn everyday_amsmath_works() {
    let formulas = [
        r"\max_{\substack{a\\b}} \boxed{c} \textcolor{blue}{d} \dotsb \lcm \small \fbox{e f}",
        r"\text{if $x$ is odd} \mbox{or $y$} \verb|a_b| \textdollar",
        r"\begin{split} a &= b \\ &= c \end{split} \begin{smallmatrix} 1 \end{smallmatrix}",
        r"\begin{alignat*}{1} a &= b \\ \intertext{and so} c &= d \end{alignat*}",
        r"\begin{eqnarray} a &=& b \end{eqnarray} \begin{array}{@{}l@{}} a \end{array}",
        r"a \\[2mm] b",
        r"a \tag{7}",
        r"\DeclareMathOperator{\mex}{mex} \newcommand{\pair}[2]{(#1, #2)} \pair{a}{b}",
        r"\mex S",
        r"\SI{3}{\cm} \qty[mode=text]{2}{\kilo\metre\per\hour} \si{\percent} \verb|c\d^e~'<|",
        r"\SI{1e-9}{\metre\second}",
        r"\newcommand{\qty}[2]{#2 #1} \qty{8}{9}",
    ];
    let markdown: String = formulas.iter().map(|formula| format!("$${formula}$$\n\n")).collect();
    let page = quiet_body(&render(&with_statement("", markdown)));
    assert_eq!(page.matches("<math").count(), formulas.len());
    assert_in_order(&page, &["<mi>x</mi>", "odd", "a_b", "and&nbsp;so", "(7)", ">mex<"]);
    assert_in_order(&page, &["<mi>a</mi></mtd></mtr><mtr><mtd><mi>b</mi>", "(7)"]);
    assert_in_order(&page, &["<mn>3</mn>", ">cm<", "<mn>2</mn>", ">km<", "/", "%", "c\\d^e~'&lt;"]);
    assert_in_order(
        &page,
        &["×", "<mn>9</mn></mrow></msup>", ">m<", "<mspace", ">s<", "9</mn><mn>8"],
    );
}

#[test]
fn what_markdown_would_drop_is_kept_or_reported() {
    let markdown = "A vector<int>, a <name>, if a <b and c> d.\n\n<svg><circle r='1'/></svg>\n\n\
        <video src='a.mp4'></video>";
    let finished = render(&with_statement("", markdown));
    let kept = ["vector&lt;int&gt;", "&lt;name&gt;", "&lt;b and c&gt;", "data:image/svg+xml"];
    assert_in_order(&body(&finished), &kept);
    finished.prints("cannot show a `<video>`").prints("statement.md:5");
    let long_row = "| a | b |\n|---|---|\n| 1 |\n| `x | y` | 2 |";
    let finished = render(&with_statement("", long_row));
    finished.has_status(2).prints("more cells").prints("statement.md:4");
    assert!(!finished.stderr.contains("statement.md:3"));
}

#[test]
fn another_formats_faulty_formula_is_shown_as_written() {
    let finished = render(&kattis("statement/problem.en.md", "A $\\nosuch{x}$ B ![](gone.png)"));
    assert_in_order(&body(&finished), &["A <mark", "$\\nosuch{x}$", "B <img", "shown"]);
    finished.prints("warning").prints("problem.en.md:1").prints("`gone.png` is not in the package");
}

#[test]
fn a_packages_own_html_text_or_pdf_is_found() {
    let html = r#"<DIV class="problem-statement"><DIV class="header"><DIV class="title">Own</DIV><DIV
        class="time-limit"><DIV class="property-title">time</DIV>1 second</DIV></DIV><DIV
        class="legend"><DIV class="section-title">Input</DIV>$$$a &le; b$$$</DIV></DIV>"#;
    let bench = polygon("statements/.html/russian/problem.html", "text/html", html);
    let page = quiet_body(&render(&bench));
    assert_in_order(&page, &["<h1>Own</h1>", "<dd>1 second</dd>", "<h2>Input</h2>", "<mo>≤</mo>"]);
    let page = quiet_body(&render(&kattis("problem.txt", "a < b")));
    assert_in_order(&page, &["<h1>Sum</h1>", "a &lt; b", "shown"]);
    let bench = kattis("problem.pdf", "%PDF-1.4 damaged");
    render(&bench).has_status(0).prints("problem.pdf").prints("data:application/pdf");
    bench.run("statement", &["problem", "-o", "copy.pdf"]).has_status(0);
    assert_eq!(fs::read(bench.path("copy.pdf")).unwrap(), b"%PDF-1.4 damaged");
}

#[test]
fn no_statement_is_read_through_a_link_out_of_the_package() {
    let kattis = kattis("notes.txt", "");
    symlink(kattis.write("outside.txt", "OUTSIDE"), kattis.path("problem/problem.txt")).unwrap();
    render(&kattis).has_status(2).prints("this link leaves the package");
    let polygon = polygon("../outside.html", "text/html", "OUTSIDE");
    render(&polygon).has_status(2).prints("this is no file in the package");
    fs::remove_file(polygon.path("outside.html")).unwrap();
    render(&polygon).has_status(2).prints("outside.html: this file is missing");
}

#[test]
fn a_statement_that_links_out_is_named_in_every_format() {
    let cms = || {
        let settings = "name: sum\ntime_limit: 1\nmemory_limit: 64\nn_input: 1";
        package(&[("task.yaml", settings), ("input/input0.txt", "1"), ("output/output0.txt", "1")])
    };
    let cases = [
        (Bench::with_test("", "1", "1"), "statement.tex"),
        (kattis("problem_statement/notes.txt", ""), "problem_statement/problem.sv.tex"),
        (kattis("notes.txt", ""), "statement"),
        (polygon("problem.tex", "application/x-tex", ""), "problem.tex"),
        (cms(), "testo/italian.tex"),
        (cms(), "statement"),
    ];
    for (bench, name) in cases {
        let (link, target) =
            (bench.write(&format!("problem/{name}"), ""), bench.write("a.tex", ""));
        fs::remove_file(&link).unwrap();
        symlink(&target, link).unwrap();
        let booklet = || bench.run("statement", &["."]);
        booklet().has_status(2).prints(&format!("{name}: this link leaves the package"));
        fs::remove_file(target).unwrap();
        booklet().has_status(2).prints(&format!("{name}: this link is broken"));
    }
    let bench = contest();
    bench.write("round/apples/statement.pt.md", "Conte.");
    symlink(bench.write("pt.md", "OUTSIDE"), bench.path("round/pears/statement.pt.md")).unwrap();
    let booklet = bench.run("statement", &["round", "--language", "pt"]);
    assert!(!body(booklet.prints("statement.pt.md: this link leaves")).contains("OUTSIDE"));
}

#[test]
fn a_colour_in_html_is_shown_or_reported() {
    let markdown = "<font color=teal>a</font> <span style='margin: 0; color: Cyan'>b</span> \
        <span style='background-color: red'>c</span>\n\n<span style='color:#123456'>d</span>";
    let finished = render(&with_statement("", markdown));
    assert_in_order(&body(&finished), &["\"teal\">a<", "\"cyan\">b<", "<span>c<", "<span>d<"]);
    finished.prints("`#123456` is shown without it").prints("statement.md:3");
}

#[test]
fn no_submission_is_run_to_show_a_statement() {
    let bench = kattis("statement/problem.en.md", "Text");
    fs::remove_file(bench.path("problem/.timelimit")).unwrap();
    // Measuring this one would be an error.
    bench.write("problem/submissions/accepted/a.c", "not C");
    let finished = render(&bench);
    assert!(!body(finished.prints("gives no time limit")).contains("Time limit"));
    let echo = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) >= 0;) putchar(c); }";
    bench.write("problem/submissions/accepted/a.c", echo);
    bench.run("run", &["problem", "problem/submissions/accepted/a.c"]).has_status(0);
    assert!(quiet_body(&render(&bench)).contains("Time limit"));
}

#[test]
fn a_kattis_statement_has_its_languages_title_and_needs_no_tests() {
    let bench = kattis("statement/problem.en.md", "Add.");
    bench.write("problem/statement/problem.sv.md", "Addera.");
    bench.write("problem/problem.yaml", "name: {sv: Summa, en: Sum}");
    fs::remove_dir_all(bench.path("problem/data")).unwrap();
    assert_in_order(&quiet_body(&render(&bench)), &["<h1>Sum</h1>", "Add."]);
    let swedish = bench.run("statement", &["problem", "--language", "sv"]);
    assert_in_order(&quiet_body(&swedish), &["<h1>Summa</h1>", "Addera."]);
}

#[test]
fn a_polygon_statement_needs_no_secret_tests_and_names_a_sample_that_it_lacks() {
    let bench = polygon("problem.html", "text/html", "<p>Add.</p>");
    let xml = fs::read_to_string(bench.path("problem/problem.xml")).unwrap();
    bench.write(
        "problem/problem.xml",
        xml.replace("</tests>", "<test/><test cmd='gone 1'/></tests>"),
    );
    assert_in_order(&quiet_body(&render(&bench)), &["Add.", "TEST"]);
    fs::remove_file(bench.path("problem/tests/1.a")).unwrap();
    assert!(body(render(&bench).prints("no reference solution")).contains("Add."));
}

#[test]
fn a_missing_tool_is_named_with_its_remedy() {
    let bench = kattis("problem_statement/problem.tex", "Text");
    let without_tools = |verb: &str, args: &[&str]| {
        Finished::of(bench.command(verb, args).env("PATH", "/none").env("HOME", bench.path("")))
    };
    without_tools("statement", &["problem"]).has_status(2).prints("apt install pandoc");
    without_tools("doctor", &[]).prints("apt install pandoc");
    bench.write("problem/problem.txt", "Plain");
    without_tools("statement", &["problem"]).has_status(0).prints("Plain").prints("pandoc");
    without_tools("statement", &["problem", "-o", "a.pdf"]).has_status(2).prints("chromium");
    assert!(!bench.path("a.pdf").exists());
}

fn contest() -> Bench {
    let bench = Bench::empty();
    for name in ["apples", "pears"] {
        let toml = format!("title = '{name}'\n[[test]]\nname = '1'\ninput = '1'\noutput = '1'");
        bench.write(&format!("round/{name}/problem.toml"), toml);
        bench.write(
            &format!("round/{name}/statement.md"),
            format!("Count {name}[^n].\n\n[^n]: $x$"),
        );
    }
    let settings =
        "name = 'Cup </style>'\nstart = 2030-03-01T10:00:00Z\nproblems = ['pears', 'apples']";
    bench.write("round/contest.toml", settings);
    bench
}

#[test]
fn a_folder_of_problems_gives_a_booklet() {
    let bench = contest();
    let finished = bench.run("statement", &["round"]);
    let page = quiet_body(&finished);
    assert_in_order(&page, &["Cup &lt;/style&gt;", "2030-03-01", "<td>A</td>", "pears", "apples"]);
    assert_in_order(&page, &["<h1>A. pears</h1>", "#statement-A-n", "<h1>B. apples</h1>", "-B-n"]);
    assert_eq!(finished.stdout.matches("</style>").count(), 1);
    bench.write("round/apples/statement.pt.md", "Conte.");
    let translated = bench.run("statement", &["round", "--language", "pt"]);
    translated.has_status(0).prints("Conte.").prints("no statement in `pt`").prints("Count pears");
    fs::remove_file(bench.path("round/pears/statement.md")).unwrap();
    bench.run("statement", &["round"]).has_status(2).prints("pears: the package has no statement");
}

#[test]
#[ignore = "needs chromium and poppler"]
fn a_booklet_is_printed_with_a_page_for_each_problem() {
    let bench = contest();
    bench.run("statement", &["round", "-o", "round.pdf"]).has_status(0);
    let text = Finished::of(Command::new("pdftotext").arg(bench.path("round.pdf")).arg("-")).stdout;
    let pages: Vec<_> = text.split_terminator('\u{c}').collect();
    assert_eq!(pages.len(), 3, "{text}");
    assert!(pages[1].contains("Count pears") && pages[2].contains("B. apples"), "{text}");

    let bench = kattis("problem.pdf", fs::read(bench.path("round.pdf")).unwrap());
    assert_eq!(quiet_body(&render(&bench)).matches("class=\"pdf-page\"").count(), 3);
}
