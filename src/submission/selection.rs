//! Gathers all that goes with a program's main file: what to compile, and what to put beside it.

use super::beside::joined;
use super::entry::{Code, Search};
use super::outline::{Linkage, includes, is_header};
use super::roles::{is_auxiliary, is_copy, is_test};
use super::{WorkFile, file_name_of, folder_of, refusal, stem_of};
use crate::base::diagnostic::Result;
use crate::base::files::{SourceFile, caps, has_compiled_name};
use crate::base::text;
use crate::language::Language;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub type Files = BTreeMap<String, Arc<[u8]>>;

/// Names are from the top of the work, or of the archive that holds the main file.
pub struct Selection {
    pub main: String,
    /// The class that its sender says it starts in, or one of the package's files.
    pub entry: Option<String>,
    /// All its code, decoded.
    pub files: Files,
    /// The sources to compile.
    pub sources: Vec<String>,
    /// Those that it cannot do without, to compile if all of them do not. An `Err` says that two
    /// files could each be the one that is needed.
    pub needed: Result<Vec<String>>,
    /// Folders that hold headers which are included by their bare names.
    pub include_folders: BTreeSet<String>,
    /// Its other files.
    pub data: Files,
    /// The files that it refers to, for reports.
    pub used: Vec<String>,
    /// Set by a build that succeeded with only the needed sources.
    pub is_narrowed: AtomicBool,
    /// Data files that are over the limits.
    left_out: Vec<String>,
    /// A scratch folder for its builds, if they are not worth a place in the cache.
    pub scratch: Option<PathBuf>,
}

/// The state of a walk from the main file to all that it refers to.
struct Walk<'s> {
    search: &'s Search<'s>,
    language: &'s Language,
    main: &'s str,
    visible: BTreeMap<&'s str, &'s WorkFile>,
    code: BTreeMap<&'s str, &'s Code>,
    /// The package's graders and included files.
    added: &'s [(&'s str, Code)],
    reached: Vec<&'s str>,
    /// Files that are included, and so are not compiled by themselves.
    included: BTreeMap<&'s str, Code>,
    include_folders: BTreeSet<String>,
}

impl Selection {
    pub(super) fn new(
        search: &Search,
        language: &Language,
        main: &str,
        added: &[(&str, Code)],
    ) -> Result<Self> {
        let archive = search.work.archive_of(main);
        let (visible, main_code, main) =
            (search.work.seen_from(archive), &search.code[main], &main[archive.len()..]);
        let mut code = BTreeMap::from([(main, main_code)]);
        for (name, own) in &search.code {
            let inner = &name[search.work.archive_of(name).len()..];
            if language.uses(inner)
                && visible
                    .get(inner)
                    .is_some_and(|file| std::ptr::eq(*file, &search.work.files[*name]))
            {
                code.insert(inner, own);
            }
        }
        let mut walk = Walk {
            search,
            language,
            main,
            visible,
            code,
            added,
            reached: vec![main],
            included: BTreeMap::new(),
            include_folders: BTreeSet::new(),
        };
        let is_clear = if walk.visible.len() > 1 { walk.follow_references() } else { Ok(()) };
        if language.jvm_classes {
            // Two versions of a class would be staged under one name, and so would not fail to compile.
            is_clear.clone()?;
        }
        let needed = walk.compiled(walk.reached.clone());
        let sources = walk.with_likely_parts(&needed)?;
        let all_code = walk.code.iter().map(|(name, code)| (name, *code)).chain(&walk.included);
        let files: Files =
            all_code.map(|(name, code)| (name.to_string(), code.contents.clone())).collect();

        let mut others = walk.visible.clone();
        others.retain(|name, _| !files.contains_key(*name));
        if let Some(name) = others.keys().find(|name| walk.is_part_in_another_language(name)) {
            let message =
                format!("it mixes `{main}` and `{name}`, which are in different languages");
            return refusal(search.work, message, "give all of its sources the same extension");
        }
        // Contestants read a local file in place of stdin if it is there. On a judge it is not.
        let text: Vec<_> =
            walk.reached.iter().map(|source| String::from_utf8_lossy(&files[*source])).collect();
        let lines = text.iter().flat_map(|text| text.lines());
        let redirects: Vec<_> = lines
            .filter(|line| {
                ["freopen", "stdin =", "stdin=", "setIn("].iter().any(|sign| line.contains(sign))
            })
            .collect();
        others.retain(|name, _| {
            !redirects
                .iter()
                .any(|line| line.split(['"', '\'']).any(|quoted| quoted == file_name_of(name)))
        });
        let is_mentioned = |name: &str| {
            let finder = memchr::memmem::Finder::new(file_name_of(name));
            walk.reached.iter().any(|source| finder.find(&files[*source]).is_some())
        };
        let (data, left_out) = data_within(others, &is_mentioned)?;
        if let Some(name) = left_out.iter().find(|name| is_mentioned(name)) {
            return refusal(search.work, over_the_limit(name), "make the program's data smaller");
        }
        let mentioned = data.keys().filter(|name| is_mentioned(name)).cloned();
        Ok(Self {
            main: main.into(),
            entry: search.stated.entry.map(Into::into),
            used: walk.reached.iter().map(ToString::to_string).chain(mentioned).collect(),
            needed: is_clear.map(|()| needed),
            include_folders: walk.include_folders,
            files,
            sources,
            data,
            left_out,
            is_narrowed: AtomicBool::new(false),
            scratch: None,
        })
    }

    pub(super) fn edited(&self, file: &SourceFile, scratch: &Path) -> Self {
        let mut files = self.files.clone();
        files.entry(file.name.clone()).and_modify(|contents| *contents = file.contents.clone());
        Self {
            main: self.main.clone(),
            entry: self.entry.clone(),
            files,
            sources: self.sources.clone(),
            needed: self.needed.clone(),
            include_folders: self.include_folders.clone(),
            data: self.data.clone(),
            used: self.used.clone(),
            is_narrowed: AtomicBool::new(false),
            left_out: self.left_out.clone(),
            scratch: Some(scratch.into()),
        }
    }

    /// The files that were built, and the others that those refer to.
    pub(super) fn judged(&self) -> impl Iterator<Item = &String> {
        let is_narrowed = self.is_narrowed.load(Ordering::Relaxed);
        self.used.iter().chain(if is_narrowed { &[] } else { &self.sources[..] })
    }

    pub(super) fn advice(&self) -> Option<String> {
        let name = text::one_line(self.left_out.first()?);
        Some(format!("The program did not get all of its files: {}.", over_the_limit(&name)))
    }
}

fn over_the_limit(name: &str) -> String {
    let most = text::size(caps::DATA_BYTES);
    format!("with `{name}`, its data is over the limit of {} files and {most}", caps::DATA_FILES)
}

/// The files that fit within the limits, and the names of the rest. Those that a source mentions
/// come first, and then the smallest. What a compiler made is not data.
fn data_within(
    files: BTreeMap<&str, &WorkFile>,
    is_mentioned: &dyn Fn(&str) -> bool,
) -> Result<(Files, Vec<String>)> {
    let mut files: Vec<_> = files
        .into_iter()
        .map(|(name, file)| (!is_mentioned(name), file.size(), name, file))
        .collect();
    files.retain(|(.., name, _)| !has_compiled_name(name));
    files.sort_by_key(|(is_unmentioned, size, name, _)| (*is_unmentioned, *size, *name));
    let (mut data, mut left_out, mut bytes_left) = (Files::new(), Vec::new(), caps::DATA_BYTES);
    for (is_unmentioned, size, name, file) in files {
        if size > bytes_left || data.len() == caps::DATA_FILES {
            left_out.push(name.into());
            continue;
        }
        match file.read() {
            Ok(contents) if contents.starts_with(b"\x7fELF") && !name.ends_with(".so") => {}
            Ok(contents) => {
                bytes_left -= size;
                data.insert(name.into(), contents);
            }
            Err(_) if is_unmentioned => {}
            Err(error) => return Err(error),
        }
    }
    Ok((data, left_out))
}

impl<'s> Walk<'s> {
    fn get(&self, name: &str) -> &Code {
        self.code.get(name).copied().unwrap_or_else(|| &self.included[name])
    }

    /// True for a C source beside a C++ program, or the reverse, that defines something which the
    /// program uses. One compiler builds a submission.
    fn is_part_in_another_language(&self, name: &str) -> bool {
        let (Some(code), true) = (self.search.code.get(name), self.language.uses("c.h")) else {
            return false;
        };
        let is_wanted = |(symbol, _): &(String, String)| {
            let outlines =
                || self.reached.iter().map(|source| self.get(source).outline(self.language));
            outlines().any(|own| own.words.contains(symbol))
                && !outlines().any(|own| own.defines.iter().any(|(name, _)| name == symbol))
        };
        let mut others =
            self.search.languages.all().filter(|other| other.uses("c.h") && other.is_source(name));
        others.any(|other| {
            !code.outline(other).can_start && code.outline(other).defines.iter().any(is_wanted)
        })
    }

    fn reach(&mut self, name: &'s str) {
        if !self.reached.contains(&name) {
            self.reached.push(name);
        }
    }

    /// The sources that can be linked with the main file: no other program, and none that the
    /// package replaces. Go compiles one folder at a time.
    fn parts(&self) -> impl Iterator<Item = (&'s str, &'s Code)> {
        let (language, folder) = (self.language, folder_of(self.main));
        self.code.iter().map(|(name, code)| (*name, *code)).filter(move |(name, code)| {
            language.is_source(name)
                && *name != self.main
                && (language.jvm_classes
                    || !code.outline(language).can_start
                    || code.outline(language).has_conditional_main)
                && (language.jvm_classes
                    || language.subfolders
                    || !language.headers.is_empty()
                    || folder_of(name) == folder)
                && self.added.iter().all(|(added, _)| *added != file_name_of(name))
        })
    }

    /// Fills `reached`. An `Err` names two files that define something that is needed.
    fn follow_references(&mut self) -> Result<()> {
        let (language, linkage) = (self.language, Linkage::of(self.language));
        let mut definers = HashMap::<&str, Vec<&str>>::new();
        let parts: Vec<_> =
            if linkage == Linkage::Modules { Vec::new() } else { self.parts().collect() };
        for (name, code) in parts {
            for (symbol, _) in &code.outline(language).defines {
                definers.entry(symbol).or_default().push(name);
            }
        }
        let asked = self.code.keys().filter(|name| {
            let inner = name.strip_prefix(folder_of(self.main));
            self.search.problem.files.iter().any(|pattern| Some(&**pattern) == inner)
        });
        asked.copied().collect::<Vec<_>>().into_iter().for_each(|name| self.reach(name));
        let (mut result, mut next) = (Ok(()), 0);
        while next < self.reached.len() + self.added.len() {
            let (name, code) = match self.added.get(next) {
                Some((name, code)) => (format!("{}{name}", folder_of(self.main)), code),
                None => (
                    self.reached[next - self.added.len()].to_owned(),
                    self.get(self.reached[next - self.added.len()]),
                ),
            };
            next += 1;
            let outline = code.outline(language);
            let modules = self
                .code
                .keys()
                .filter(|other| linkage == Linkage::Modules && outline.loads(&name, other));
            let modules: Vec<_> = modules.copied().collect();
            let mut symbols: Vec<_> =
                outline.words.iter().filter_map(|word| definers.remove_entry(&**word)).collect();
            symbols.sort();
            for (wanted, is_quoted) in outline.includes.clone() {
                self.include(&name, &wanted, is_quoted)?;
            }
            modules.into_iter().for_each(|module| self.reach(module));
            for (symbol, files) in symbols {
                result = result.and(self.link(symbol, files));
            }
        }
        result
    }

    fn include(&mut self, from: &str, wanted: &str, is_quoted: bool) -> Result<()> {
        let find = |folder: &str| Some(*self.visible.get_key_value(&*joined(folder, wanted)?)?.0);
        let mut found = find(if is_quoted { folder_of(from) } else { "" }).or_else(|| find(""));
        let mut folder = None;
        if found.is_none() {
            // A project's Makefile would name the folder of its headers.
            let mut folders: Vec<_> =
                self.visible.keys().filter_map(|name| name.strip_suffix(wanted)).collect();
            folders
                .retain(|folder| folder.ends_with('/') && !is_copy(folder) && !is_test(folder, ""));
            let usual = folders
                .iter()
                .find(|folder| **folder == folder_of(self.main) || folder.ends_with("include/"));
            folder = if let [only] = folders[..] { Some(only) } else { usual.copied() };
            found = folder.and_then(find);
        }
        let Some(name) = found.filter(|name| !self.included.contains_key(name)) else {
            return Ok(());
        };
        let contents = self.visible[name].read()?;
        if is_quoted
            || self.language.uses(name)
            || is_header(self.language, name, false, || contents.clone())
        {
            self.included
                .insert(name, Code::new(SourceFile { name: name.into(), contents }.as_code()));
            self.include_folders.extend(folder.map(Into::into));
            self.reach(name);
        }
        Ok(())
    }

    /// Reaches the likeliest of the files that define a symbol, unless it is defined already.
    fn link(&mut self, symbol: &str, mut files: Vec<&'s str>) -> Result<()> {
        let language = self.language;
        let signatures = |code: &'_ Code| -> HashSet<String> {
            let own = code.outline(language).defines.iter().filter(|(name, _)| name == symbol);
            own.map(|(_, signature)| signature.clone()).collect()
        };
        let present = self
            .reached
            .iter()
            .map(|name| self.get(name))
            .chain(self.added.iter().map(|(_, code)| code));
        let mut defined: HashMap<String, Option<&str>> =
            present.flat_map(signatures).map(|signature| (signature, None)).collect();
        let rank = |name: &str| {
            let is_aside =
                is_copy(name) || is_auxiliary(name) || is_test(name, &self.get(name).text());
            // javac looks for a class in the file that is named after it.
            let is_misnamed = language.jvm_classes && stem_of(name) != symbol;
            (is_aside, is_misnamed, folder_of(name) != folder_of(self.main))
        };
        files.dedup();
        files.sort_by_cached_key(|name| rank(name));
        let mut chosen = Vec::new();
        for name in files {
            let own = signatures(self.get(name));
            match own.iter().find_map(|signature| defined.get(signature)) {
                Some(Some(other))
                    if rank(other) == rank(name)
                        && self.get(other).contents != self.get(name).contents =>
                {
                    let message = format!("both `{other}` and `{name}` define `{symbol}`");
                    return refusal(
                        self.search.work,
                        message,
                        "remove the one that should not be judged",
                    );
                }
                None if !rank(name).0 || defined.is_empty() => {
                    defined.extend(own.into_iter().map(|signature| (signature, Some(name))));
                    chosen.push(name);
                }
                _ => {}
            }
        }
        chosen.into_iter().for_each(|name| self.reach(name));
        Ok(())
    }

    fn compiled(&self, mut names: Vec<&str>) -> Vec<String> {
        names.retain(|name| {
            *name == self.main || self.language.is_source(name) && !self.included.contains_key(name)
        });
        names.into_iter().map(Into::into).collect()
    }

    /// Adds the sources that nothing seems to refer to, as `cc *.c` would: the reading is rough.
    fn with_likely_parts(&mut self, needed: &[String]) -> Result<Vec<String>> {
        if Linkage::of(self.language) == Linkage::Modules || self.visible.len() == 1 {
            return Ok(needed.into());
        }
        let language = self.language;
        let programs = self.code.iter().filter(|(_, code)| code.outline(language).can_start);
        let elsewhere: HashSet<_> = programs
            .map(|(name, _)| folder_of(name))
            .filter(|folder| *folder != folder_of(self.main))
            .collect();
        let defined: HashSet<_> =
            needed.iter().flat_map(|name| &self.get(name).outline(language).defines).collect();
        let likely = self.parts().filter(|(name, code)| {
            !self.reached.contains(name)
                && !elsewhere.contains(folder_of(name))
                && !is_copy(name)
                && !is_auxiliary(name)
                && !is_test(name, &code.text())
                && !code.outline(language).defines.iter().any(|own| defined.contains(own))
        });
        let likely: Vec<_> = likely.collect();
        // Their headers must be found too, but are not reported as used.
        let reached = self.reached.len();
        for (name, code) in &likely {
            for (wanted, is_quoted) in includes(&code.text()) {
                self.include(name, &wanted, is_quoted)?;
            }
        }
        self.reached.truncate(reached);
        Ok([needed, &self.compiled(likely.into_iter().map(|(name, _)| name).collect())].concat())
    }
}
