//! A host program's build options. Only OpenCL's own reach Clang, each as one word that cannot be taken for another.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::Error;

/// Those that Clang takes as they are.
const PASSED_ON: &[&str] = &[
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-opt-disable",
    "-cl-single-precision-constant",
    "-cl-unsafe-math-optimizations",
    "-Werror",
    "-w",
];

/// Those that permit something, or ask for what is always done.
const SATISFIED: &[&str] = &[
    "-cl-denorms-are-zero",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-no-signed-zeroes",
    "-cl-strict-aliasing",
    "-enable-link-options",
    "-g",
];

#[derive(Debug, PartialEq)]
pub struct Options {
    pub standard: &'static str,
    pub flags: Vec<OsString>,
    pub is_library: bool,
}

impl Options {
    /// Splits `text` as a shell would. Folders are relative to `folder`.
    pub fn parse(text: &[u8], folder: &Path) -> Result<Self, Error> {
        // A carriage return is what is left of a line's end, and a shell would keep it.
        let text: Vec<_> = text.iter().map(|&byte| if byte == b'\r' { b' ' } else { byte }).collect();
        let words = shlex::bytes::split(&text).ok_or_else(|| refuse("the build options have an open quote".into()))?;
        Self::from_words(words.iter().map(Vec::as_slice), folder)
    }

    pub fn from_words<'a>(mut words: impl Iterator<Item = &'a [u8]>, folder: &Path) -> Result<Self, Error> {
        let mut options = Self { standard: "-cl-std=CL1.2", flags: Vec::new(), is_library: false };
        while let Some(word) = words.next() {
            let shown = String::from_utf8_lossy(word);
            match &*shown {
                "-cl-std=CL1.0" | "-cl-std=CL1.1" => options.standard = "-cl-std=CL1.1",
                "-cl-std=CL1.2" => options.standard = "-cl-std=CL1.2",
                "-create-library" => options.is_library = true,
                flag if PASSED_ON.contains(&flag) => options.flags.push(flag.into()),
                flag if SATISFIED.contains(&flag) => {}
                flag if flag.starts_with("-cl-std=") => {
                    return Err(refuse(format!("{flag}: this device has OpenCL C 1.2")));
                }
                flag if ["-D", "-U", "-I"].iter().any(|it| flag.starts_with(it)) => {
                    let (letter, value) = (&flag[..2], Some(&word[2..]).filter(|it| !it.is_empty()));
                    let value =
                        value.or_else(|| words.next()).ok_or_else(|| refuse(format!("{letter} needs a value")))?;
                    let value = match (letter, value.first()) {
                        ("-I", _) => folder.join(OsStr::from_bytes(value)).into_os_string(),
                        (_, Some(b'A'..=b'Z' | b'a'..=b'z' | b'_')) => OsStr::from_bytes(value).into(),
                        _ => Err(refuse(format!("{letter} needs a macro's name, not `{}`", value.escape_ascii())))?,
                    };
                    options.flags.push(OsString::from_iter([letter.into(), value]));
                }
                _ => return Err(refuse(format!("`{shown}` is not a build option of OpenCL 1.2"))),
            }
        }
        Ok(options)
    }
}

fn refuse(reason: String) -> Error {
    Error::Options(format!("error: {reason}\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<OsString>, String> {
        Options::parse(text.as_bytes(), "/host".as_ref()).map(|it| it.flags).map_err(|error| error.to_string())
    }

    #[test]
    fn values_stay_values() {
        let flags = parse("-D A=1\r\n-DB='x; y' -I \"my files\" -I @list -I/abs -I -o -w").unwrap();
        assert_eq!(flags, ["-DA=1", "-DB=x; y", "-I/host/my files", "-I/host/@list", "-I/abs", "-I/host/-o", "-w"]);
    }

    #[test]
    fn what_is_not_opencl_is_named() {
        for (text, words) in [
            ("-o out", "`-o`"),
            ("@list", "`@list`"),
            ("-D", "a value"),
            ("-D @x", "`@x`"),
            ("-DA='", "quote"),
            ("-cl-std=CL2.0", "1.2"),
        ] {
            assert!(parse(text).unwrap_err().contains(words), "{text}");
        }
    }
}
