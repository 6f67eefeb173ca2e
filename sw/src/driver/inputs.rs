//! Finds the files on which a build depends, by running the preprocessor.
//!
//! The compiler lists the headers that it read. It does not list the places where it found none, though a new file
//! there would be taken instead, nor what the assembler reads. Those come from the names in the preprocessed text.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};
use warpmesh_isa::Config;

use super::{Build, Language, Setup, Source};
use crate::toolchain::files_under;
use crate::{Error, Options};

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:literal;)*) => {$(
        $(#[$doc])*
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new(concat!("(?m-u)", $pattern)).expect("it is valid"));
    )*};
}

patterns! {
    /// A word of a rule for Make.
    RULE_WORD = r"((?:\\[ #]|[^\s\\]|\\[^\n])+)";
    RULE_ESCAPE = r"\\([ #])|\$(\$)";
    /// A folder of headers, as `-v` lists it, whether it exists or not.
    FOLDER = r#"^ (.+)$|^ignoring (?:nonexistent|duplicate) directory "(.*)"$"#;
    /// The name in a directive that `-dI` has kept.
    QUOTED_HEADER = r#"^#\s*(?:include|include_next|import)\s*"([^"\n]+)""#;
    ANGLED_HEADER = r"^#\s*(?:include|include_next|import)\s*<([^>\n]+)>";
    /// What may ask whether a header exists, and the lines that may name that header.
    QUESTION = r"__has_(?:include|embed)";
    QUESTION_LINE = r"^(.*(?:__has_(?:include|embed)|#\s*define).*)$";
    NAME = r#""([^"\n]+)"|<([^>\n]+)>"#;
    /// Where one string literal of C ends and the next goes on.
    SEAM = r##"(\\.)|"\s*(?:^#.*\s*)*""##;
    /// The operand of an assembler's directive that reads a file, as it is in assembly and in a string of C.
    ASSEMBLY_FILE = r#"(?i)\.(?:incbin|include)\s*(?:"((?:\\.|[^"\n])*)"|(\\))"#;
    INLINE_ASSEMBLY_FILE = r#"(?i)\.(?:incbin|include)(?:\s|\\t)*(?:\\"(.*?)\\"|"([^"\n]*)"|(\\\\|%))"#;
}

/// What a build compiles.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Sources {
    /// The user's files.
    Files(Vec<PathBuf>),
    /// Any of the bundled kernels.
    Bundled,
}

/// Every path, existing or not, at which a change could change the program that is built in the working folder
/// `origin`; or `None` if only the assembler could tell, because one of its macros makes up a file's name.
///
/// The bundled files are left out, and so is what [`Toolchain::digest`](crate::toolchain::Toolchain::digest) covers.
pub fn inputs(
    config: &Config,
    sources: &Sources,
    options: &Options,
    origin: &Path,
) -> Result<Option<BTreeSet<PathBuf>>, Error> {
    if matches!(sources, Sources::Bundled) && super::is_closed(options) {
        return Ok(Some(BTreeSet::new()));
    }
    let build = Build::new(config, options, Setup::find(options)?)?;
    let mut search = Search { build: &build, origin, paths: BTreeSet::new(), flag_words: BTreeSet::new() };
    options.flags.iter().chain(&options.defines).for_each(|flag| search.add_flag(flag));
    let paths = match sources {
        Sources::Files(files) => files.clone(),
        Sources::Bundled => files_under(&build.path("kernels")).filter(|it| crate::is_source(it)).collect(),
    };
    for path in paths {
        let language = Language::of(&path).ok_or_else(|| Error::UnknownLanguage(path.clone()))?;
        match (search.add_source(&Source { path, language }), sources) {
            // A kernel that cannot be built is not the one that gives a result.
            (Ok(true), _) | (Err(_), Sources::Bundled) => {}
            (Ok(false), _) => return Ok(None),
            (Err(error), _) => return Err(error),
        }
    }
    Ok(Some(search.paths))
}

struct Search<'a> {
    build: &'a Build<'a>,
    origin: &'a Path,
    paths: BTreeSet<PathBuf>,
    /// The parts of the user's flags, any of which may name a file or a folder.
    flag_words: BTreeSet<PathBuf>,
}

impl Search<'_> {
    fn add_flag(&mut self, flag: &str) {
        for word in flag.split(['=', ',']) {
            let bare = ["@", "-I", "-include", "-imacros"].iter().find_map(|it| word.strip_prefix(it)).unwrap_or(word);
            let path = PathBuf::from(bare.trim_matches(['"', '<', '>']));
            if !bare.starts_with('-') && self.flag_words.insert(path.clone()) && word.starts_with('@') {
                let flags = shlex::split(&String::from_utf8_lossy(&self.read(&path)));
                flags.iter().flatten().for_each(|flag| self.add_flag(flag));
            }
        }
    }

    /// Returns whether all that it reads is known.
    fn add_source(&mut self, source: &Source) -> Result<bool, Error> {
        let build = self.build;
        let (text, rule) = (build.path("preprocessed"), build.path("rule"));
        let mut command = build.compiler(source, &build.user_flags())?;
        command.args(["-E", "-dI", "-v", "-MD", "-MT", "rule", "-MF"]).arg(&rule).arg("-o").arg(&text);
        command.current_dir(self.origin).env("LC_ALL", "C");
        let said = build.execute(command, |diagnostics| Error::Compile { file: source.path.clone(), diagnostics })?;
        let (text, rule) = (fs::read(&text).map_err(Error::at(text))?, fs::read(&rule).map_err(Error::at(rule))?);

        let listing = said.lines().skip_while(|it| !it.starts_with("ignoring ") && !it.starts_with("#include "));
        let listing = Vec::from_iter(listing.take_while(|it| *it != "End of search list.")).join("\n");
        let mut folders: BTreeSet<_> = matches(&FOLDER, listing.as_bytes()).map(path).collect();
        folders.retain(|it| self.is_users(it));

        let words = matches(&RULE_WORD, &rule).filter(|it| !it.ends_with(b":"));
        let mut files: Vec<_> = words.map(|it| path(&RULE_ESCAPE.replace_all(it, b"$1$2"))).collect();
        files.retain(|it| self.is_users(it));
        let texts: Vec<_> = files.iter().map(|it| self.read(it)).collect();

        let mut quoted: BTreeSet<_> = matches(&QUOTED_HEADER, &text).map(path).collect();
        if texts.iter().any(|it| QUESTION.is_match(it)) {
            let lines = texts.iter().flat_map(|it| matches(&QUESTION_LINE, it));
            quoted.extend(lines.flat_map(|it| matches(&NAME, it)).map(path).chain(self.flag_words.iter().cloned()));
        }
        let beside = files.iter().filter_map(|it| it.parent().map(PathBuf::from));
        self.add_all(&beside.chain(folders.iter().cloned()).collect(), &quoted);
        self.add_all(&folders, &matches(&ANGLED_HEADER, &text).map(path).collect());

        // A flag's file, and the assembler's, are looked for in the working folder first.
        folders.insert(PathBuf::new());
        let is_found = |word: &&PathBuf| folders.iter().any(|it| self.origin.join(it).join(word).is_file());
        self.add_all(&folders, &self.flag_words.iter().filter(is_found).cloned().collect());
        folders.extend(self.flag_words.iter().cloned().chain(source.path.parent().map(PathBuf::from)));
        self.paths.extend(files);
        Ok(match source.language {
            Language::Assembly => self.add_assembly(&ASSEMBLY_FILE, &text, &folders, &mut BTreeSet::new()),
            Language::C | Language::Cpp => {
                let joined = SEAM.replace_all(&text, b"$1");
                self.add_assembly(&INLINE_ASSEMBLY_FILE, &joined, &folders, &mut BTreeSet::new())
            }
        })
    }

    /// Adds the files that assembly names, at any depth. Returns whether all have plain names.
    fn add_assembly(
        &mut self,
        directive: &Regex,
        text: &[u8],
        folders: &BTreeSet<PathBuf>,
        seen: &mut BTreeSet<PathBuf>,
    ) -> bool {
        matches(directive, text).all(|name| {
            let is_plain = !name.contains(&b'\\') && !name.contains(&b'%');
            is_plain
                && folders.iter().map(|folder| folder.join(path(name))).all(|file| {
                    self.paths.insert(file.clone());
                    !seen.insert(file.clone()) || self.add_assembly(&ASSEMBLY_FILE, &self.read(&file), folders, seen)
                })
        })
    }

    fn add_all(&mut self, folders: &BTreeSet<PathBuf>, names: &BTreeSet<PathBuf>) {
        self.paths.extend(folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))));
    }

    fn is_users(&self, path: &Path) -> bool {
        let Build { folder, tools, cxx, .. } = self.build;
        let library = cxx.get().into_iter().flat_map(|it| [&*it.common, &it.host]);
        let ours = [folder.path(), super::BUNDLE_ROOT.as_ref(), &tools.headers];
        // The compilers' own headers are under `/usr/lib`, if they are the distribution's, and change only with them.
        let compilers = ["/usr/lib/gcc/", "/usr/lib/llvm-"].iter().any(|it| path.to_string_lossy().starts_with(it));
        !compilers && !ours.into_iter().chain(library).any(|it| path.starts_with(it))
    }

    /// Nothing, unless it is a regular file.
    fn read(&self, path: &Path) -> Vec<u8> {
        let path = self.origin.join(path);
        if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() }
    }
}

/// The group that took part in each match.
fn matches<'a>(pattern: &'a Regex, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
    pattern.captures_iter(text).filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_bytes()))
}

fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
