//! The command reference. `export/commands.md` is a symbolic link to the manual's page, which `cargo package` follows.

/// That page, in which a link to another has become its own words.
pub fn commands() -> String {
    let (mut text, mut kept) = (include_str!("../../export/commands.md"), String::new());
    while let Some((before, rest)) = text.split_once("](") {
        let (target, after) = rest.split_once(')').expect("a link's end");
        if target.starts_with('#') {
            kept += &format!("{before}]({target})");
        } else {
            let (plain, words) = before.rsplit_once('[').expect("a link's start");
            kept += &format!("{plain}{words}");
        }
        text = after;
    }
    kept + text
}
