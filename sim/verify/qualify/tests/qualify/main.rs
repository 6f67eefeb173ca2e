//! The measuring tools on small texts, and a slice of each measurement on the unit.

mod timing;
mod tools;
mod unit;

fn is_long() -> bool {
    std::env::var("WARPMESH_LONG").is_ok_and(|value| value == "1")
}
