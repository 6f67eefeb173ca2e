//! A source's language, by its name.

use std::path::Path;

/// Whether a file's name marks it as C, C++ or assembly.
pub fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
}

#[derive(Clone, Copy)]
pub(crate) enum Language {
    C,
    Cpp,
    Assembly,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" => Some(Self::C),
            "C" => Some(Self::Cpp),
            other => match other.to_ascii_lowercase().as_str() {
                "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
                "s" => Some(Self::Assembly),
                _ => None,
            },
        }
    }

    pub fn flags(self) -> &'static [&'static str] {
        match self {
            Self::C => &["-x", "c", "-std=gnu17"],
            Self::Cpp => &["-x", "c++", "-std=gnu++17", "-fno-exceptions", "-fno-rtti"],
            Self::Assembly => &["-x", "assembler-with-cpp"],
        }
    }
}
