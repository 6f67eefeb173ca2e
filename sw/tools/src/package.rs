//! Where a tool comes from, and which release it is.

use std::fmt;

/// Where a tool comes from. It prints as the command that installs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Package {
    /// A package of Debian and Ubuntu.
    Debian(&'static str),
    /// A requirement, as `pip` takes it.
    Python(&'static str),
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Debian(name) => write!(f, "sudo apt-get install {name}"),
            Self::Python(requirement) => write!(f, "pipx install {requirement}"),
        }
    }
}

/// A release, such as `5.006`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version(pub(crate) String);

impl Version {
    /// The first numbers that are joined by dots.
    pub(crate) fn in_banner(banner: &str) -> Option<Self> {
        let runs = banner.split(|it: char| !it.is_ascii_digit() && it != '.').map(|run| run.trim_matches('.'));
        runs.filter(|run| run.contains('.')).map(|run| Self(run.into())).next()
    }

    pub(crate) fn numbers(&self) -> Vec<u64> {
        self.0.split('.').map_while(|number| number.parse().ok()).collect()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_from_banners_and_compared_by_number() {
        let numbers = |banner| Version::in_banner(banner).map(|it| it.numbers());
        assert_eq!(numbers("Verilator 5.006 2023-01-22 rev (Debian 5.006-3)"), Some(vec![5, 6]));
        assert_eq!(numbers("riscv64-unknown-elf-gcc (12.2.0-14+deb12u1+11+b2) 12.2.0"), Some(vec![12, 2, 0]));
        assert_eq!(numbers("Ubuntu LLD 18.1.3 (compatible with GNU linkers)"), Some(vec![18, 1, 3]));
        assert_eq!(numbers("No such file (os error 2)."), None);
        assert!(numbers("Yosys 0.9") < numbers("Yosys 0.23"));
    }
}
