//! The fast paths. Each gives the bits and the times of the plain code in [`super::execute`], and
//! [`crate::Processor::disable_fast_paths`] turns them all off.
//!
//! | Module | Is quick for |
//! |---|---|
//! | `issue_loop` | Runs of instructions that need only their own core |
//! | `handlers` | One such instruction, as vector code from `arithmetic` and `words` |
//! | `repeats` | Cycles in which the cluster only repeats itself |

mod arithmetic;
mod handlers;
mod issue_loop;
mod prepared;
mod repeats;
#[cfg(test)]
mod tests;
mod words;

pub use self::handlers::select;
pub use self::issue_loop::{Cursor, IssueLoop, select_issue_loop};
pub use self::prepared::Prepared;
pub use self::repeats::Repeats;
