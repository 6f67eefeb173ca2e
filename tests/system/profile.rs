//! The account of cycles, and `--timeline`.
