//! `--check`.
