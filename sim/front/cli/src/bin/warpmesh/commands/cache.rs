//! `warpmesh cache`

use anyhow::Result;
use clap::ValueEnum;
use indicatif::{HumanBytes, HumanDuration};
use warpmesh_tools::{Cache, Item};

use crate::terminal::say;
use crate::{Status, terminal};

#[derive(Clone, Copy, ValueEnum)]
pub enum Action {
    /// Print each entry with its size and age
    List,
    /// Remove them all; what is needed is built again
    Clear,
}

pub fn execute(action: Action) -> Result<Status> {
    let cache = Cache::of_user()?;
    let items = cache.items()?;
    let (count, bytes) = (items.len(), HumanBytes(items.iter().map(|it| it.bytes).sum()));
    match action {
        Action::List => {
            terminal::print(items.iter().map(line).collect::<String>())?;
            say!("{count} entries take {bytes} in {}", cache.folder().display());
        }
        Action::Clear => {
            cache.clear()?;
            say!("removed {count} entries, {bytes}, from {}", cache.folder().display());
        }
    }
    Ok(Status::Success)
}

fn line(Item { namespace, name, bytes, built, .. }: &Item) -> String {
    let age = HumanDuration(built.elapsed().unwrap_or_default());
    format!("{:>11}  {:>10} old  {namespace}/{name}\n", HumanBytes(*bytes).to_string(), age.to_string())
}
