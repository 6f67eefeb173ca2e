//! The syntax of LLVM assembly, as far as Clang's account of a program needs it.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

/// A global's name, which is in quotes if it is not ASCII.
const NAME: &str = r#"@([-\w$.]+|"[^"]*")"#;

/// In `text`, `@NAME` captures a global's name.
pub fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace("@NAME", NAME)).expect("a valid pattern")
}

static DEFINITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:(![0-9]+)|@NAME)$"));
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^define ([^@]*)@NAME(\(.*)"));
static ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r#"i32 ([0-9]+)|"([^"]*)""#));
static FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"([a-zA-Z]+): ("[^"]*"|[^,)]*)"#));

/// A module that has line tables.
pub struct Assembly<'a> {
    text: &'a str,
    /// Variables and metadata in their order, each with its name.
    pub definitions: Vec<(&'a str, &'a str)>,
    by_name: HashMap<&'a str, &'a str>,
}

/// A function's definition.
pub struct Defined<'a> {
    pub symbol: String,
    /// What comes before its name.
    qualifiers: &'a str,
    /// The rest of its first line.
    pub head: &'a str,
    pub body: &'a str,
}

impl Defined<'_> {
    pub fn has(&self, qualifier: &str) -> bool {
        self.qualifiers.split(' ').any(|it| it == qualifier)
    }

    /// From Clang 21, a kernel's body is in a second function that has the same metadata, and is no kernel.
    pub fn is_kernel(&self) -> bool {
        self.has("spir_kernel")
    }
}

impl<'a> Assembly<'a> {
    pub fn new(text: &'a str) -> Self {
        let named = text.lines().filter_map(|line| line.split_once(" = ")).filter(|it| DEFINITION.is_match(it.0));
        let definitions: Vec<_> = named.map(|(name, value)| (name.trim_start_matches('@'), value)).collect();
        Self { text, by_name: definitions.iter().copied().collect(), definitions }
    }

    pub fn functions(&self) -> impl Iterator<Item = Defined<'a>> {
        let text = self.text;
        FUNCTION.captures_iter(text).map(move |it| {
            let ([qualifiers, name, head], rest) = (it.extract().1, &text[it.get_match().end()..]);
            Defined { symbol: unescape(name), qualifiers, head, body: rest.split("\n}").next().unwrap_or_default() }
        })
    }

    /// Empty if there is none of that name.
    pub fn definition(&self, name: &str) -> &'a str {
        self.by_name.get(name).copied().unwrap_or_default()
    }

    /// The definition of the metadata of some kind that is attached to a line.
    pub fn attached(&self, line: &str, kind: &str) -> &'a str {
        let mut words = line.split([' ', ',']).skip_while(|word| word.strip_prefix('!') != Some(kind));
        self.definition(words.nth(1).unwrap_or_default())
    }

    /// `FILE:LINE` for an instruction or the head of a function. Empty if it has no debug information.
    pub fn place(&self, line: &str) -> String {
        let node = self.attached(line, "dbg");
        let mut scopes = std::iter::successors(Some(node), |it| Some(self.definition(field(it, "scope")?)));
        let file = scopes.find_map(|it| field(it, "file")).and_then(|it| field(self.definition(it), "filename"));
        file.zip(field(node, "line")).map(|(file, line)| format!("{}:{line}", unescape(file))).unwrap_or_default()
    }

    /// What the source calls the function that has this head.
    pub fn source_name(&self, head: &str) -> Option<String> {
        field(self.attached(head, "dbg"), "name").map(unescape)
    }
}

/// One of a node of debug information.
fn field<'a>(node: &'a str, name: &str) -> Option<&'a str> {
    FIELD.captures_iter(node).map(|it| it.extract().1).find_map(|[key, value]| (key == name).then_some(value))
}

/// The numbers and the strings in a definition.
pub fn items(definition: &str) -> Vec<String> {
    ITEM.captures_iter(definition).map(|it| unescape(it.extract::<1>().1[0])).collect()
}

/// LLVM writes a backslash as two, and any other awkward byte as a backslash and two hexadecimal digits.
pub fn unescape(text: &str) -> String {
    static ESCAPE: LazyLock<regex::bytes::Regex> =
        LazyLock::new(|| regex::bytes::Regex::new(r"\\(\\|[0-9A-F]{2})").expect("a valid pattern"));
    let byte =
        |it: &regex::bytes::Captures| [u8::from_str_radix(&String::from_utf8_lossy(&it[1]), 16).unwrap_or(b'\\')];
    String::from_utf8_lossy(&ESCAPE.replace_all(text.trim_matches('"').as_bytes(), byte)).into()
}
