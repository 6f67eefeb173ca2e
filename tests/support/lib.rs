//! What the tests of all crates share. None of them knows which tier is running: `scripts/test` picks them by name.
//!
//! | A test that | Is ignored, and has in its name |
//! |---|---|
//! | Takes long | `long_PART`, for one of the parts of `scripts/test --long` |
//! | Reads another project's file | `shared_` |
//! | Mounts a file system | `mounts_` |

use std::path::{Path, PathBuf};

/// Makes two tests of each function that takes `is_long`: `NAME::short`, and the ignored `NAME::long_PART`.
#[macro_export]
macro_rules! tiers {
    ($long:ident: $($test:ident),+ $(,)?) => {$(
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
