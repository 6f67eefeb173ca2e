//! The measuring tools on small texts, and a slice of each measurement on the unit.

mod timing;
mod tools;
mod unit;
