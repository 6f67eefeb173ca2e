//! Indented lines that stay within the margin.

const COLUMNS: usize = 120;
const INDENT: usize = 4;

/// Text under construction.
#[derive(Default)]
pub struct Lines {
    pub text: String,
    /// Levels of indentation.
    pub depth: usize,
}

impl Lines {
    /// Adds a line of code. A long one is broken where the fewest brackets are open, and there as late as it can be.
    pub fn add(&mut self, code: impl AsRef<str>) {
        let (mut rest, mut indent, mut open) = (code.as_ref(), INDENT * self.depth, 0);
        while let Some((at, open_there)) = line_break(rest, COLUMNS.saturating_sub(indent), open) {
            self.text += &format!("{:indent$}{}\n", "", &rest[..at]);
            (rest, open) = (&rest[at + 1..], open_there);
            indent = (INDENT * (self.depth + open.max(1))).min(COLUMNS / 2);
        }
        self.text += &format!("{:indent$}{rest}\n", "");
    }

    /// Adds an empty line, unless the last one is empty or there is none.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Adds a Rust doc comment, without the brackets of its links, and in ASCII.
    pub fn comment(&mut self, markdown: &str) {
        for line in markdown.replace("[`", "`").replace("`]", "`").replace('×', "x").lines() {
            self.text += &(format!("// {line}").trim_end().to_owned() + "\n");
        }
    }
}

/// The space at which to break `code` if it is longer than `room`, and the number of brackets that are open there.
fn line_break(code: &str, room: usize, mut open: usize) -> Option<(usize, usize)> {
    if code.len() <= room {
        return None;
    }
    let mut spaces = Vec::new();
    for (at, character) in code[..=room].char_indices() {
        match character {
            '(' | '{' | '[' => open += 1,
            ')' | '}' | ']' => open -= 1,
            // An operator starts the new line, except that of an assignment.
            ' ' if !code[..at].ends_with(|last| "&|^?:+-*<>".contains(last)) => {
                let next = code[at + 1..].split(' ').next();
                let is_joint = code[..at].ends_with(',') || matches!(next, Some(":" | "||" | "|"));
                spaces.push((at < room / 3, open, !is_joint, std::cmp::Reverse(at)));
            }
            _ => {}
        }
    }
    spaces.into_iter().min().map(|(_, open, _, at)| (at.0, open))
}
