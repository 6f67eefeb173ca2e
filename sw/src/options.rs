//! What a user can choose about a build.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Declares an enum whose values have names on a command line.
macro_rules! choice {
    ($(#[$doc:meta])* $type:ident { $($(#[$attribute:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$attribute])* $variant,)*
        }

        impl $type {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$variant => $name,)*
                })
            }
        }

        impl FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let named = Self::ALL.iter().find(|value| value.to_string().eq_ignore_ascii_case(text));
                named.copied().ok_or_else(|| format!("expected one of {}", [$($name),*].join(", ")))
            }
        }
    };
}

choice! {
    /// Which stock toolchain builds the program.
    Compiler {
        /// Clang and LLD.
        #[default]
        Clang = "clang",
        /// GCC and the GNU linker.
        Gcc = "gcc",
    }
}

choice! {
    /// What follows `-O`.
    Optimization {
        /// `-O0`
        O0 = "0",
        /// `-O1`
        O1 = "1",
        /// `-O2`
        #[default]
        O2 = "2",
        /// `-O3`
        O3 = "3",
        /// `-Os`
        Size = "s",
    }
}

choice! {
    /// Which processor the program is for.
    Target {
        /// The SIMT cluster: RV32IMAF, with commands sent through the unit's registers.
        #[default]
        Cluster = "rv32",
        /// The scalar hart: RV64GC, with commands sent as RoCC instructions, and an HTIF console.
        Hart = "rv64",
    }
}

/// How to build a program. The default is Clang at `-O2`, for the cluster.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The toolchain.
    pub compiler: Compiler,
    /// The optimisation level of the sources. The runtime is always optimised.
    pub optimization: Optimization,
    /// The processor.
    pub target: Target,
    /// Macros, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Folders searched for headers, ahead of the bundled ones.
    pub include_dirs: Vec<PathBuf>,
    /// Further flags for compiling the sources, such as `-Wall`. They come last, so they win.
    pub flags: Vec<String>,
}
