//! What the builder and the import refuse, and what the export promises about its text.

mod builder;
mod export;
mod import;
mod verilog;
