//! What the tests of all crates share. None of them knows which tier is running: `scripts/test` picks them by name.
//!
//! | A test that | Is ignored, and has in its name |
//! |---|---|
//! | Takes long | `long_PART`, for one of the parts of `scripts/test --long` |
//! | Reads another project's file | `shared_` |
//! | Mounts a file system | `mounts_` |

mod folder;
mod trace;

use std::path::{Path, PathBuf};

use warpmesh_isa::Config;
use warpmesh_isa::settings::Settings;

pub use self::folder::{Folder, Ran};
pub use self::trace::Trace;

/// Makes two tests of each function that takes `is_long`: `NAME::short`, and the ignored `NAME::long_PART`.
/// `NAME = function(arguments)` first declares the function, as that call with `is_long` added.
#[macro_export]
macro_rules! tiers {
    ($long:ident: $($test:ident $(= $function:ident($($argument:expr),*))?),+ $(,)?) => {$(
        $(fn $test(is_long: bool) {
            $function($($argument,)* is_long);
        })?

        mod $test {
            #[test]
            fn short() {
                super::$test(false);
            }

            #[test]
            #[ignore = "long"]
            fn $long() {
                super::$test(true);
            }
        }
    )+};
}

/// The checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two folders down")
}

/// A file of another project's, which must be in `../shared/inputs` beside the checkout.
pub fn shared_input(name: &str) -> PathBuf {
    let path = repository().join("../shared/inputs").join(name);
    assert!(path.is_file(), "there is no {}", path.display());
    path
}

/// The configuration that `PRESET [KEY=VALUE]...` describes.
pub fn config(description: &str) -> Config {
    let mut words = description.split_whitespace();
    let mut settings = Settings::preset(words.next().unwrap()).unwrap();
    words.for_each(|word| settings.set(word).unwrap());
    settings.resolve().unwrap_or_else(|error| panic!("{description}: {error}"))
}

/// Every file in and under a folder.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
