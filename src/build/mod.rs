//! A submission, or one of a package's own programs, becomes a [`Program`] that can be run.
//!
//! A [`Layout`] joins the selected files with the package's graders, and gives each the name that
//! the language's tools need. The compiler then runs in a sandbox that holds nothing else, since a
//! source can make a compiler read and quote any file.
//!
//! What it makes is cached under a hash of the layout, the language's definition and the toolchain.
//! A failure to compile is a value, and is never cached: its cause may be a busy machine.

mod cached;
mod compiler;
mod cs50;
mod elf;
mod functions;
mod layout;
mod program;
mod scripted;

pub use layout::{Additions, Layout};
pub use program::{DISK_BYTES, Program, RunLimits, environment, mounts_for};
pub use scripted::{RUN_SCRIPT, is_scripted};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::Sources;
use crate::engine::Engine;
use crate::language::Language;
use crate::model::{CppCompiler, Linking};
use crate::submission::{Selection, select_program};
use cached::build_layout;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

#[derive(Clone)]
pub struct Build {
    /// `None` if the sources do not compile.
    pub program: Option<Arc<Program>>,
    pub log: String,
}

pub fn build(
    engine: &Engine,
    language: &Arc<Language>,
    selection: &Selection,
    additions: &Additions,
) -> Result<Build> {
    build_arranged(engine, language, selection, &additions.cpp_compilers, |sources| {
        let mut layout = Layout::arrange(language, selection, sources, additions);
        if let Some(functions) = additions.functions {
            let generated = additions.graders.iter().filter(|file| language.uses(&file.name));
            layout.fit_grader(
                language,
                functions,
                &generated.map(|it| &*it.name).collect::<Vec<_>>(),
            );
        }
        layout.add_cs50_library(language);
        layout
    })
}

/// C++ is built as by the first of the `compilers` that it compiles under. If there is none, the log is
/// that of the first.
fn build_arranged(
    engine: &Engine,
    language: &Arc<Language>,
    selection: &Selection,
    compilers: &[Option<CppCompiler>],
    arrange: impl Fn(&[String]) -> Layout,
) -> Result<Build> {
    let compilers = if language.is_source("a.cpp") { compilers } else { &[] };
    let build_with = |flags: &[String]| {
        build_narrowing(engine, language, selection, |sources| {
            let mut layout = arrange(sources);
            layout.defines.extend_from_slice(flags);
            layout
        })
    };
    let build = |compiler: Option<CppCompiler>| {
        let Some(CppCompiler { standard, uses_x87 }) = compiler else { return build_with(&[]) };
        let flags = [format!("-std={standard}"), "-mfpmath=387".into()];
        // Only GCC on x86 takes the second flag, so a failure with it may be no fault of the source.
        match uses_x87.then(|| build_with(&flags)).transpose()? {
            Some(built) if built.program.is_some() => Ok(built),
            _ => build_with(&flags[..1]),
        }
    };
    let first = build(compilers.first().copied().flatten())?;
    for compiler in compilers.iter().skip(1).filter(|_| first.program.is_none()) {
        let other = build(*compiler)?;
        if other.program.is_some() {
            return Ok(other);
        }
    }
    Ok(first)
}

/// If the sources do not compile together, the fault may be in one that the program does not need.
fn build_narrowing(
    engine: &Engine,
    language: &Arc<Language>,
    selection: &Selection,
    arrange: impl Fn(&[String]) -> Layout,
) -> Result<Build> {
    let toolchain = engine.languages.toolchain(language, &engine.cache)?;
    let build = |sources| build_layout(engine, language, toolchain.clone(), arrange(sources));
    let whole = build(&selection.sources)?;
    if whole.program.is_some() {
        return Ok(whole);
    }
    let needed = selection.needed.as_ref().map_err(Clone::clone)?;
    if *needed == selection.sources {
        return Ok(whole);
    }
    let least = build(needed)?;
    if least.program.is_none() {
        return Ok(whole);
    }
    selection.is_narrowed.store(true, Ordering::Relaxed);
    Ok(least)
}

/// Builds one of a package's own programs. If it does not compile, the package is at fault.
pub fn build_for_package(
    engine: &Engine,
    sources: &Sources,
    linking: &Linking,
) -> Result<Arc<Program>> {
    if is_scripted(sources) {
        return scripted::build(engine, sources);
    }
    let declared = linking.language_of(&sources.origin).map(|id| engine.languages.get(id));
    let (language, selection) = select_program(sources, &engine.languages, declared.transpose()?)?;
    let compilers = linking.cpp_compilers_for(&sources.origin);
    if let Some(older) = evident_fallback(engine, &language, &selection)
        && let Some(program) = build_tool(engine, older, &selection, &compilers)?.program
    {
        return Ok(program);
    }
    let built = build_tool(engine, &language, &selection, &compilers)?;
    let Some(id) = language.fallback.as_ref().filter(|_| built.program.is_none()) else {
        return built.or_fault(&sources.origin);
    };
    let older = engine.languages.get(id)?;
    if engine.languages.toolchain(older, &engine.cache).is_err() {
        let log =
            format!("{}\nIf it is in {}: {}.", built.log.trim_end(), older.name, older.install);
        return Build { log, ..built }.or_fault(&sources.origin);
    }
    let program = build_tool(engine, older, &selection, &compilers)?.program;
    Build { program, ..built }.or_fault(&sources.origin)
}

/// Much of Python 2 compiles as Python 3, and fails only when it is run. Returns the language's
/// fallback, if that is installed and the sources show signs of it.
fn evident_fallback<'a>(
    engine: &'a Engine,
    language: &Language,
    selection: &Selection,
) -> Option<&'a Arc<Language>> {
    let older = engine.languages.get(language.fallback.as_ref()?).ok()?;
    let first_line = selection.files[&selection.main].split(|byte| *byte == b'\n').next()?;
    let names_version = first_line.starts_with(b"#!") && first_line.iter().any(u8::is_ascii_digit);
    let has = |sign: &String| {
        selection.files.values().any(|code| memchr::memmem::find(code, sign.as_bytes()).is_some())
    };
    let is_evident = !names_version && language.fallback_signs.iter().any(has);
    (is_evident && engine.languages.toolchain(older, &engine.cache).is_ok()).then_some(older)
}

fn build_tool(
    engine: &Engine,
    language: &Arc<Language>,
    selection: &Selection,
    compilers: &[Option<CppCompiler>],
) -> Result<Build> {
    let arrange = |sources: &[String]| {
        let mut layout = Layout::arrange(language, selection, sources, &Additions::default());
        // Its work folder is not set up for it, so it links its data there by itself.
        layout.links_files = !layout.data.is_empty();
        layout.files.extend(layout.data.clone());
        layout
    };
    build_arranged(engine, language, selection, compilers, arrange)
}

impl Build {
    pub fn or_fault(self, origin: &Path) -> Result<Arc<Program>> {
        let fault = || {
            let remedy = if self.log.contains("testlib.h: No such file") {
                "put the `testlib.h` that it was written for beside it"
            } else {
                "fix what the compiler reports"
            };
            Diagnostic::new("it does not compile", remedy).in_file(origin).with_log(self.log)
        };
        self.program.ok_or_else(|| fault().into())
    }
}
