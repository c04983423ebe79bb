//! Finds a Polygon package's own code: checker, interactor, validators, generators and graders.

use super::{Element, PolygonLoader, path_of};
use crate::base::files::{Content, SourceFile, Sources, resolved, split_extension};
use crate::formats::{parts, sources};
use crate::model::{Comparison, CppCompiler, Protocol, Spacing, Tokens, Tolerance, Tool};

const RESOURCES: &str = "files/resources/file";
const EXECUTABLES: &str = "files/executables/executable";
const HEADER: &str = "testlib.h";

pub fn load(loader: &mut PolygonLoader) {
    let root = loader.spec.root;
    loader.problem.interactor = root.first("assets/interactor").and_then(|it| tool(loader, it));
    match root.first("assets/checker") {
        Some(element) => checker(loader, element),
        None if root.first("assets/interactor").is_some() => {}
        None => loader.problem.remarks.push("It has no checker, so tokens are compared.".into()),
    }
    for element in validators(root) {
        let is_usable = |path: String| {
            loader.languages.is_source(&path) && sources::code_path(loader.tree, &path).is_ok()
        };
        if source(loader, element).is_some_and(is_usable) {
            let validator = tool(loader, element);
            loader.problem.validators.extend(validator);
        } else {
            let remark = "A validator is not run: it has no source in a known language.";
            loader.problem.remarks.push(remark.into());
        }
    }
    graders(loader);
}

pub fn validators(root: &Element) -> Vec<&Element> {
    [root.all("assets/validators/validator"), root.all("assets/validator")].concat()
}

/// Returns the path of a program's source, or else of its copy, if the package has that file.
pub fn source(loader: &PolygonLoader, element: &Element) -> Option<String> {
    let paths = ["source", "copy"].into_iter().filter_map(|name| path_of(element.first(name)?));
    paths.into_iter().find(|path| has(loader, path))
}

/// True if there is a file at that path, or a link that may or may not be followed.
fn has(loader: &PolygonLoader, path: &str) -> bool {
    loader.tree.file(path).is_some() || loader.tree.link(path).is_some()
}

/// Notes the C++ compiler that each source's type declares, as in `cpp.msys2-mingw64-9-g++17`,
/// and which sources are in Python 2.
pub fn find_compilers(loader: &mut PolygonLoader) {
    let root = loader.spec.root;
    let owners = ["assets/checker", "assets/interactor", "assets/solutions/solution", EXECUTABLES];
    for element in owners.into_iter().flat_map(|path| root.all(path)).chain(validators(root)) {
        let kind = element.first("source").and_then(|source| source.attribute("type"));
        let path = source(loader, element).map(|path| resolved(&loader.tree.root.join(path)));
        if let (Some("python.2" | "python.pypy2"), Some(path)) = (kind, &path) {
            loader.problem.linking.languages.insert(path.clone(), "python2");
        }
        let standard = match kind.and_then(|kind| kind.rsplit_once("g++")) {
            Some((_, "")) => "gnu++98",
            Some((_, "0x" | "11")) => "gnu++11",
            Some((_, "14")) => "gnu++14",
            Some((_, "17")) => "gnu++17",
            Some((_, "23")) => "gnu++2b",
            None if kind.is_some_and(|kind| kind.starts_with("cpp.ms")) => "gnu++14",
            _ => continue,
        };
        // The 64-bit compilers have longer names.
        let uses_x87 = kind.is_some_and(|kind| kind.starts_with("cpp.g++"));
        let compiler = CppCompiler { standard, uses_x87 };
        loader.problem.linking.cpp_compilers.extend(path.map(|path| (path, compiler)));
    }
}

fn checker(loader: &mut PolygonLoader, element: &Element) {
    if let Some(kind) = element.attribute("type").filter(|kind| *kind != "testlib") {
        let message = format!("juiz does not support checkers of the type `{kind}`");
        return loader.fault(element, message, "use a testlib checker");
    }
    let is_shared = |path: &str| sources::code_path(loader.tree, path).is_ok();
    let has_header = loader.tree.beneath("").any(|(path, ..)| path.ends_with(HEADER))
        || loader
            .tree
            .links("")
            .any(|(path, _)| path == format!("files/{HEADER}") && is_shared(path));
    let is_buildable = source(loader, element).is_some_and(|path| {
        let real = sources::code_path(loader.tree, &path).ok().flatten();
        let file = real.and_then(|real| SourceFile::read(&path, real).ok());
        loader.languages.is_source(&path)
            && (has_header || file.is_some_and(|file| !file.contains(HEADER)))
    });
    let standard = element.attribute("name").and_then(|name| name.strip_prefix("std::"));
    let (Some(name), false) = (standard, is_buildable) else {
        loader.problem.checker = tool(loader, element);
        return;
    };
    match equivalent(split_extension(name).0) {
        Some(tokens) if loader.problem.interactor.is_none() => {
            loader.problem.comparison = Comparison::Tokens(tokens)
        }
        _ => loader.fault(
            element,
            format!("the checker `std::{name}` cannot be built, and juiz has none like it"),
            "put its source and testlib.h in files/, as Polygon does",
        ),
    }
}

/// Returns a comparison that accepts the same outputs as a standard checker, given a valid answer.
fn equivalent(name: &str) -> Option<Tokens> {
    let tokens = Tokens::default();
    // testlib allows this much for rounding.
    let within = |error: f64| Tokens {
        tolerance: Some(Tolerance::both(error + 1e-15)),
        compares_doubles: true,
        ..tokens
    };
    Some(match name {
        // These checkers accept only one spelling of an integer, so comparing tokens is the same.
        "wcmp" | "ncmp" | "icmp" | "hcmp" => tokens,
        "lcmp" => Tokens { spacing: Spacing::Lines, ..tokens },
        "yesno" | "nyesno" => Tokens { ignores_case: true, has_ascii_case: true, ..tokens },
        "rcmp4" => within(1e-4),
        "rcmp6" | "dcmp" => within(1e-6),
        "rcmp9" => within(1e-9),
        _ => return None,
    })
}

fn tool(loader: &mut PolygonLoader, element: &Element) -> Option<Tool> {
    let Some(path) = source(loader, element) else {
        let message = format!("the {}'s source is not in the package", element.name);
        loader.fault(element, message, "add it, at the path that <source> gives");
        return None;
    };
    let sources = program(loader, &path)?;
    Some(Tool { sources, protocol: Protocol::Testlib, needs_exit_42: false })
}

/// Reads a source, with the resources that are headers or that it names in quotes.
fn program(loader: &mut PolygonLoader, path: &str) -> Option<Sources> {
    let (tree, languages) = (loader.tree, loader.languages);
    let mut sources = loader.faults.note(sources::with_imports(tree, languages, path))?;
    let resources = loader.spec.root.all(RESOURCES).into_iter().filter_map(path_of);
    for resource in resources.chain([format!("files/{HEADER}")]) {
        let name = parts::split_path(&resource).1;
        let opens = |file: &SourceFile| {
            ['"', '\''].iter().any(|quote| file.contains(&format!("{quote}{name}{quote}")))
        };
        let is_unit =
            name.ends_with(".pas") && [".pas", ".dpr"].iter().any(|it| path.ends_with(it));
        let is_wanted = (languages.know(name) || sources.files.iter().any(opens))
            && (is_unit || !languages.is_source(name))
            && sources.files.iter().all(|file| file.name != name);
        let is_named = is_wanted && sources.files.iter().any(|file| file.contains(name));
        let path = if is_named && languages.know(name) {
            loader.faults.note(sources::code_path(tree, &resource)).flatten()
        } else {
            let is_refused = is_named && loader.refuse_link(&resource);
            tree.file(&resource).filter(|_| is_wanted && !is_refused)
        };
        sources
            .files
            .extend(path.and_then(|path| loader.faults.note(SourceFile::read(name, path))));
    }
    Some(sources)
}

/// True if the checker or the interactor seems to give points.
pub fn give_points(loader: &PolygonLoader) -> bool {
    let tools = loader.problem.checker.iter().chain(&loader.problem.interactor);
    let files = tools.flat_map(|tool| &tool.sources.files);
    let mut files = files.filter(|file| !file.name.ends_with(HEADER));
    files.any(|file| ["quitp", "(_points", "\"points "].iter().any(|sign| file.contains(sign)))
}

/// Finds the generator that a test's command names.
pub fn generator(loader: &mut PolygonLoader, test: &Element, name: &str) -> Option<Sources> {
    let listed = loader.spec.root.all("files/executables/executable/source").into_iter();
    let unlisted = loader.tree.children_and_links("files/").into_iter();
    let unlisted = unlisted.filter(|own| loader.languages.is_source(own));
    let is_named = |path: &String| {
        let own = parts::split_path(path).1;
        let stems = [name, name.strip_suffix(".exe").unwrap_or(name)];
        (own == name || stems.contains(&split_extension(own).0)) && has(loader, path)
    };
    let mut paths = listed.filter_map(path_of).chain(unlisted.map(|own| format!("files/{own}")));
    let Some(path) = paths.find(is_named) else {
        let message = format!("the source of the generator `{name}` is not in the package");
        loader.fault(test, message, "add it to files/, or download the full package");
        return None;
    };
    program(loader, &path)
}

/// Returns the resources that go with every solution, each with its path.
fn for_solutions(root: &Element) -> impl Iterator<Item = (&Element, String)> {
    let is_for_solutions = |file: &&Element| {
        file.all("assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution"))
    };
    let files = root.all(RESOURCES).into_iter().filter(is_for_solutions);
    files.filter_map(|file| Some((file, path_of(file)?)))
}

fn graders(loader: &mut PolygonLoader) {
    let mut graders = Vec::new();
    for (element, path) in for_solutions(loader.spec.root) {
        let name = parts::split_path(&path).1;
        let Some(path) = loader.tree.file(&path) else {
            if !loader.refuse_link(&path) {
                loader.fault(element, "this file is not in the package", "add it");
            }
            continue;
        };
        // A script starts in the file named `grader`.
        let is_script =
            |name| loader.languages.all().any(|it| it.keep_sources && it.is_source(name));
        let entry = format!("grader.{}", split_extension(name).1);
        let name = if element.is("main") && is_script(name) { &entry } else { name };
        if loader.languages.know(name) {
            graders.extend(loader.faults.note(SourceFile::read(name, path)));
        }
    }
    if graders.is_empty() {
        return;
    }
    let short_name =
        loader.spec.root.attribute("short-name").filter(|name| parts::is_file_name(name));
    let known_as =
        short_name.filter(|name| graders.iter().any(|file| crate::submission::loads(file, name)));
    loader.problem.linking.submission_name = Some(known_as.unwrap_or("solution").into());
    loader.problem.graders.insert(None, graders);
}

/// Returns the resources that are put in a solution's work folder.
pub fn work_files(loader: &PolygonLoader) -> Vec<(String, Content)> {
    let work_file = |(element, path): (&Element, String)| {
        let name = parts::split_path(&path).1;
        let stages = element.all("stages/stage");
        let is_read = stages.iter().any(|stage| stage.attribute("name") == Some("run"));
        let content = Content::File(loader.tree.file(&path)?.into());
        (is_read && !loader.languages.know(name)).then(|| (name.to_owned(), content))
    };
    for_solutions(loader.spec.root).filter_map(work_file).collect()
}
