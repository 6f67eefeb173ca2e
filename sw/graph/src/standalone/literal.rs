//! String literals in C.

use std::fmt::Write;

/// The bytes in a line of data.
const LINE_BYTES: usize = 28;

/// Any text, in which nothing can end the literal, or be a trigraph or a template's blank.
pub fn text(text: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || b" _-.:/".contains(&byte) {
        true => char::from(byte).into(),
        false => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(text.bytes().map(spell)))
}

/// Data, on lines of its own. A compiler reads this many times sooner than a list of numbers.
pub fn bytes(bytes: &[u8]) -> String {
    let mut text = String::new();
    for line in bytes.chunks(LINE_BYTES) {
        text += "\n    \"";
        line.iter().for_each(|byte| write!(text, "\\x{byte:02X}").expect("a string takes any text"));
        text.push('"');
    }
    text
}
