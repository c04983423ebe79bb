//! `juiz statement` on LaTeX.

use crate::common::Bench;
use crate::statement::{assert_in_order, body, render};
use crate::statement_formats::{kattis, polygon, quiet_body};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x2c\0\0\0\x64";
/// One empty page. Readers rebuild the table of objects that it lacks.
const PDF: &str = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n\
    2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
    3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 90 30]>>endobj\ntrailer<</Root 1 0 R>>\n";

#[test]
#[ignore = "needs pandoc and poppler"]
fn kattis_latex_has_figures_maths_and_samples() {
    let latex = r"\problemname{Sum of $n$} % SECRET
        \newcommand{\most}{10^9}\input{part}
        \illustration{0.3}{photo}{\href{https://a.example/b%20c}{Credit}}
        \noindent{Kept} \texttt{a--b} \verb|50%| {\color{red} red} \iffalse SECRET \fi
        \begin{Input} $n \le \most$, see \ref{two}. \end{Input}
        \begin{figure}[h] \center \includegraphics[scale=0.5]{photo.png}
          \includegraphics[width=0.4\textwidth]{plot} \caption{Both} \label{two} \end{figure}
        \begin{center} \begin{tabular}{|l|p{3cm}|} \multicolumn{2}{c}{Wide} \\
          \shortstack{up\\down} & \fbox{boxed} \end{tabular} \end{center}
        \begin{itemize} \item[(i)] first \end{itemize}
        \texttt{+ $x$\\\symbol{92}} \quad $\texttt{y}$ $$\includegraphics[width=1in]{photo}$$
        \nextsample After {\bf open";
    let bench = kattis(
        "problem_statement/problem.en.tex",
        format!("\u{feff}{latex}").replace('\n', "\r\n"),
    );
    bench.write("problem/problem_statement/part.tex", "Included.");
    bench.write("problem/problem_statement/photo.png", PNG);
    bench.write("problem/problem_statement/plot.pdf", PDF);
    let page = quiet_body(&render(&bench));
    assert_in_order(
        &page,
        &["<h1>Sum of <math>", "2 s", "Included.", "image/png", "Credit", "Kept"],
    );
    assert_in_order(&page, &["<code>a--b</code> <code>50%</code>", "\"red\"", "<h2>Input</h2>"]);
    assert_in_order(&page, &["<mn>9</mn>", "see 1.", "width=\"200\"", "image/svg", "\"40%\""]);
    assert_in_order(&page, &["Figure 1:</b> Both", "colspan=\"2\"", "up<br>down", "boxed", "(i)"]);
    assert_in_order(&page, &["first", "<code>+ <math>", "<br>", "\\</code>", "width=\"96\""]);
    assert_in_order(&page, &["/b%20c", "shown", "After", "open"]);
    assert!(!page.contains("SECRET") && !page.contains(" style="), "{page}");
    bench.run("verify", &["problem"]).prints("1 statement rendered");
}

#[test]
#[ignore = "needs pandoc"]
fn polygon_latex_has_its_own_sections_and_samples() {
    let latex = "\\begin{problem}{Сумма}{input.txt}{output.txt}{1 second}{256 megabytes}\n\
        Print <<\\t{YES}>>.\n\\InputFile\nOne.\n\\Examples\n\\begin{example}\n\
        \\exmpfile{example.01}{example.01.a}%\n\\exmp{3 4\n5\n}{a\\_b\n}%\n\\end{example}\n\
        \\Note\nEnd.\n\\end{problem}";
    let bench = polygon("statements/russian/problem.tex", "application/x-tex", latex);
    bench.write("problem/statements/russian/example.01", "in <1>");
    bench.write("problem/statements/russian/example.01.a", "out");
    let page = quiet_body(&render(&bench));
    assert_in_order(&page, &["<h1>Сумма</h1>", "«<code>YES</code>»", "<h2>Входные данные</h2>"]);
    assert_in_order(&page, &["Пример 1", "in &lt;1&gt;", "3 4\n5\n", "a_b", "Примечание", "End."]);
    assert!(!page.contains("TEST"), "{page}");
}

#[test]
#[ignore = "needs pandoc"]
fn lists_keep_their_numbers_and_cells_their_lines() {
    let latex = r"\problemname{Sum} \makebox[2cm][l]{Boxed}
        \begin{enumerate} \setcounter{enumi}{-1} \item zero \end{enumerate}
        \begin{enumerate}[noitemsep, label=\Alph*., start=3] \item third \end{enumerate}
        \begin{tabular}{cc} \multirow[t]{2}{*}{tall} & \begin{tabular}{@{}l@{}}up\\ down\end{tabular} \\
          & \cellcolor{red} blocked \end{tabular} \end{document} SECRET";
    let finished = render(&kattis("problem_statement/problem.en.tex", latex));
    let page = body(finished.prints("background colours are left out"));
    assert_in_order(&page, &["Boxed", "start=\"0\"", "zero", "start=\"3\"", "type=\"A\"", "third"]);
    assert_in_order(&page, &["<table", "tall", "up<br>", "down", "blocked", "</table>"]);
    assert!(!page.contains("[l]") && !page.contains("SECRET"), "{page}");
}

#[test]
#[ignore = "needs pandoc"]
fn no_part_of_latex_vanishes_in_silence() {
    let latex = "\\mystery{inner \\deeper{words}}\n\n\\begin{tikzpicture}\\draw;\\end{tikzpicture}\n\n\
        $\\nosuch$\n\n\\begin{itemize} stray text \\item one \\end{itemize}\n\n\
        \\input{../../outside} \\includegraphics{../../outside.png}\n\n\
        \\begin{tabular}{l} a & b \\\\ \\multicolumn{2}{c}{wide} \\end{tabular}";
    let bench = kattis("problem_statement/problem.tex", latex);
    bench.write("outside.tex", "OUTSIDE");
    bench.write("outside.png", PNG);
    let finished = render(&bench);
    let page = body(&finished);
    assert_in_order(&page, &["\\mystery", "inner", "words", "[tikzpicture]", "$\\nosuch$", "wide"]);
    assert!(!page.contains("OUTSIDE") && !page.contains("image/png"), "{page}");
    for line in [1, 3, 5, 7, 9] {
        finished.prints(&format!("problem.tex:{line}:"));
    }
    finished.prints("leaves out `stray text`").prints("cannot lay out this table");

    bench.write("problem/problem_statement/problem.tex", "$x$ text % SECRET\n\\end{itemize}");
    let finished = render(&bench);
    assert_in_order(&body(finished.prints("problem.tex:2:")), &["<mi>x</mi>", "text", "shown"]);
    assert!(!finished.stdout.contains("SECRET"));
}

#[test]
#[ignore = "needs pandoc"]
fn a_colour_in_latex_is_shown_or_reported() {
    let latex = r"\textcolor{cyan}{a} {\bf b \color{ForestGreen}c} d\quad e\;f $\color{red} x\;y$
        \begin{tabular}{ll} \color{magenta!80}g & h \end{tabular}
        \begin{itemize} \color{brown} \item i \item j \end{itemize} k

        {\color{teal} l

        m} n";
    let page = quiet_body(&render(&kattis("statement/problem.en.tex", latex)));
    assert_in_order(
        &page,
        &["\"cyan\">a<", "\"green\">c<", "d\u{2003}e f", "mathcolor", "<mspace"],
    );
    assert_in_order(
        &page,
        &["\"magenta\">g", ">h</td>", "\"brown\">", "\"brown\">", "j", "<p>k</p>"],
    );
    assert_in_order(&page, &["<div class=\"teal\">", "m</p>", "</div>", "<p>n</p>"]);

    let latex = r"\textcolor[rgb]{0,0.5,0}{a} \textcolor{red!50!blue}{b} \textcolor{white}{c}
        \textcolor{blue}{d} \textcolor{blue!30}{e} \newcommand{\loud}{\color{red}} {\loud f} $\loud x$
        \begin{tabular}{>{\color{red}}l>{\columncolor{red}}l} g & h \end{tabular}";
    let finished = render(&kattis("statement/problem.en.tex", latex));
    assert_in_order(&body(&finished), &[">a<", ">b<", ">c<", "f", "mathcolor"]);
    finished.prints("`0,0.5,0` is shown without").prints("`red!50!blue` is").prints("`white` is");
    finished.prints("`blue` and `blue!30` look the same").prints("`red` is left out where a macro");
    finished.prints("a column's colour").prints("background colours");
}

#[test]
#[ignore = "needs pandoc"]
fn the_commands_of_contests_classes_show_what_tex_would() {
    let latex = r"\problemname{\problemyamlname} \illustration{.4}{photo}

        First \textcopyright{} \text{word}\looseness-1 \ding{51}\ding{43}
        $\verb|5/4_| = \texttt{s[$i$]} \text{ if}$
        \newcolumntype{C}[1]{>{\centering}p{#1}} \lstdefinestyle{own}{tabsize=4}
        \begin{tabular}{l} up \\ \noalign{\smallskip} \hline down \end{tabular}
        \begin{list}{}{\labelwidth=\leftmargin} \item listed \end{list}
        \createsection{\Grader}{Own grader} \Grader One. \Implementation Two. \bye SECRET";
    let bench = kattis("problem_statement/problem.en.tex", latex);
    bench.write("problem/problem_statement/photo.png", PNG);
    let page = quiet_body(&render(&bench));
    assert_in_order(
        &page,
        &["<h1>Sum</h1>", "image/png", "</div>", "First ©", "word", "✓☞", "5/4_"],
    );
    assert_in_order(
        &page,
        &["s[", "<mi>i</mi>", "if", "</math>", ">up<", ">down<", "<li>", "listed"],
    );
    assert_in_order(&page, &["<h2>Own grader</h2>", "One.", "<h2>Implementation</h2>", "Two."]);
    assert!(["SECRET", "tabsize", "-1"].iter().all(|it| !page.contains(it)), "{page}");
}

#[test]
#[ignore = "needs pandoc"]
fn a_sample_that_latex_names_is_the_one_shown() {
    let latex = r"One \includesample{2} two \displaysample{problem/problem_statement/own}
        three \displaysampleinteraction{own} four";
    let bench = kattis("problem_statement/problem.en.tex", latex);
    for (name, text) in [("in", "own input"), ("ans", "own answer"), ("interaction", ">guess")] {
        bench.write(&format!("problem/problem_statement/own.{name}"), text);
        bench.write(
            &format!("problem/data/sample/2.{}", name.replace("interaction", "txt")),
            "other",
        );
    }
    let page = quiet_body(&render(&bench));
    assert_in_order(
        &page,
        &["One", "Sample 2", "other", "two", "own input", "own answer", "three"],
    );
    assert_in_order(&page, &["three", "guess", "four", "Sample 1", "shown"]);
    assert_eq!(page.matches("Sample 2").count(), 1);
}

#[test]
#[ignore = "needs pandoc"]
fn an_editorial_that_cms_hides_stays_hidden() {
    let latex = "Task.\n\\begin{solution}\n% \\end{solution}\n\\input{editorial} SECRET\n\\end {solution}\nEnd.";
    let bench = Bench::empty();
    bench.write("problem/task.yaml", "name: sum\ntime_limit: 1\nmemory_limit: 64\nn_input: 1");
    bench.write("problem/input/input0.txt", "1");
    bench.write("problem/output/output0.txt", "1");
    bench.write("problem/testo/italian.tex", latex);
    bench.write("problem/testo/editorial.tex", "SECRET");
    let page = quiet_body(&render(&bench));
    assert_in_order(&page, &["Task.", "End."]);
    assert!(!page.contains("SECRET"), "{page}");
    let own = r"\newenvironment{solution}{}{} \begin{solution} A sample's answer \end{solution}";
    assert!(quiet_body(&render(&kattis("statement/problem.en.tex", own))).contains("answer"));
}

#[test]
#[ignore = "needs pandoc"]
fn a_statements_own_definitions_win_and_code_ends_where_it_should() {
    let latex = r#"\newcommand{\bye}{Goodbye} \def\ding#1{D#1} \newtheorem{solution}{Solution}
        \newcommand\problemyamlname{Mine} \newcommand{\both}[1]{\includesample{#1}}
        \problemname{\problemyamlname} \bye{} \ding{51} \begin{solution} kept \end{solution}
        \textcolor{red}{\texttt{R}} plain {\texttt{a} b} $\verb|"c  d"|$ \both{1} End"#;
    let page = quiet_body(&render(&kattis("statement/problem.en.tex", latex)));
    assert_in_order(
        &page,
        &["<h1>Mine</h1>", "Goodbye", "D51", "kept", "<code>R</code></span> plain"],
    );
    assert_in_order(&page, &["<code>a</code> b</span>", "\"c&nbsp;&nbsp;d\"", "shown", "End"]);

    let latex = r"\providecommand{\timelimit}{seven} Within \timelimit{} seconds";
    let page = quiet_body(&render(&kattis("statement/problem.en.tex", latex)));
    assert!(page.contains("Within seven seconds"), "{page}");

    let latex = r"\begin{tabular}{l} a \\ \noalign{or else} b \end{tabular} \includesample{9}
        \begin{list}{Step:}{} \item c \end{list} \begin{solution} SECRET";
    let finished = render(&kattis("statement/problem.en.tex", latex));
    assert!(body(&finished).contains("or else") && !finished.stdout.contains("SECRET"));
    finished
        .prints("no sample `9`")
        .prints("in place of its label")
        .prints("where this solution ends");
}
