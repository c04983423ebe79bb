//! A package's program that brings its own `build` or `run` script, or is a script or a binary.

use super::layout::Layout;
use super::{Program, build_layout};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::files::{SourceFile, Sources, shebang};
use crate::engine::Engine;
use crate::language::{Language, Toolchain};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub const RUN_SCRIPT: &str = "run";
const BUILD_SCRIPT: &str = "build";
/// Where the program's files are while it is built.
const SOURCE: &str = "source";
/// The commands that scripts may call, each with the language that provides it.
const TOOLS: [(&str, &str); 3] = [("cc", "c"), ("c++", "cpp"), ("python3", "python")];
/// More such commands, which are looked for only if the `build` script names them.
const RARE_TOOLS: [(&str, &str); 3] =
    [("rustc", "rust"), ("node", "javascript"), ("javac", "java")];
/// The copy follows links, since only plain files are kept of a build.
const BUILD: &str = "cd source && { [ ! -f build ] || ./build; } && cp -RL . ../{out} \
    && cp -R ../{support} ../{out}";

pub fn is_scripted(sources: &Sources) -> bool {
    sources.files.iter().any(|file| [RUN_SCRIPT, BUILD_SCRIPT].contains(&file.name.as_str()))
}

pub fn build(engine: &Engine, sources: &Sources) -> Result<Arc<Program>> {
    let Engine { languages, cache, .. } = engine;
    let script = sources.files.iter().find(|file| file.name == BUILD_SCRIPT);
    // A `build` script may replace the `run` script, so only the first to be started is checked.
    let first = script.or_else(|| sources.files.iter().find(|file| file.name == RUN_SCRIPT));
    if let Some(path) = first.and_then(missing_interpreter) {
        let whose = if script.is_some() { "its `build` script's" } else { "its" };
        let message = format!("{whose} `#!` line names `{path}`, which this machine lacks");
        return Err(Error::in_file(
            &sources.origin,
            message,
            "name one that it has, such as /bin/sh",
        ));
    }
    let is_named = |(name, _): &&(&str, &str)| script.is_some_and(|script| script.contains(name));
    // A missing tool matters only to a script that calls it, and the shell then says so.
    let installed: Vec<_> = (TOOLS.iter().chain(RARE_TOOLS.iter().filter(is_named)))
        .filter_map(|(name, id)| {
            Some((*name, languages.toolchain(languages.get(id).ok()?, cache).ok()?))
        })
        .collect();
    let toolchain =
        Toolchain::joined(&installed.iter().map(|(_, part)| &**part).collect::<Vec<_>>());
    let alias = |(name, part): &(&str, Arc<Toolchain>)| {
        let tool = shlex::try_quote(part.tool()).ok()?;
        Some((format!("bin/{name}"), format!("#!/bin/sh\nexec {tool} \"$@\"\n")))
    };
    let path = toolchain.search_path().collect::<Vec<_>>().join(":");
    let env = [
        ("PATH", format!("{{program}}/{{support}}/bin:{path}")),
        ("PYTHONHASHSEED", "0".into()),
        ("PYTHONUTF8", "1".into()),
    ];
    let mut support: BTreeMap<_, _> = installed.iter().filter_map(alias).collect();
    support.insert("bin/.keep".into(), String::new());
    let is_alone = sources.files.iter().all(|file| file.name == RUN_SCRIPT);
    let starts_itself =
        |contents: &[u8]| contents.starts_with(b"#!") || contents.starts_with(b"\x7fELF");
    // If there are other files, a shell links them and starts the script, even one with no `#!`.
    let needs_shell = is_alone && !sources.files.iter().all(|file| starts_itself(&file.contents));
    let shell = needs_shell.then_some("/bin/sh");
    let language = Language {
        id: "script".into(),
        name: "a script".into(),
        build: vec![["/bin/sh", "-c", BUILD].map(Into::into).into()],
        run: shell.into_iter().chain(["{program}/run"]).map(Into::into).collect(),
        env: env.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        support,
        ..Language::default()
    };
    let files = sources.files.iter();
    let layout = Layout {
        files: files
            .map(|file| (format!("{SOURCE}/{}", file.name), file.contents.clone()))
            .collect(),
        links_files: !is_alone,
        submission: RUN_SCRIPT.into(),
        submitted_name: RUN_SCRIPT.into(),
        ..Layout::default()
    };
    let built = build_layout(engine, &language.into(), toolchain.into(), layout)?;
    let (message, remedy) = match built.program {
        Some(program) if program.has_product(RUN_SCRIPT) => return Ok(program),
        Some(_) => ("its `build` script leaves no file named `run`", "make one, or add one"),
        None => ("its `build` script fails", "fix what it reports"),
    };
    Err(Diagnostic::new(message, remedy).in_file(&sources.origin).with_log(built.log).into())
}

/// Without this, the system would say that the script itself is not found.
fn missing_interpreter(script: &SourceFile) -> Option<String> {
    let line = shebang(&script.contents)?;
    let path = String::from_utf8_lossy(line).split_whitespace().next()?.to_owned();
    (path.starts_with('/') && !Path::new(&path).is_file()).then_some(path)
}
