//! Reads kernels' signatures and channels' attributes from unoptimised LLVM assembly. An object file has neither.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::binary::{Channel, Parameter, Signature, Space};

/// A global's name, which is in quotes if it is not ASCII.
const NAME: &str = r#"@([-\w$.]+|"[^"]*")"#;

/// Each channel of an array has a name and a queue of its own on every device.
const MOST_IN_ARRAY: u32 = 1 << 16;

fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace("@NAME", NAME)).expect("a valid pattern")
}

static DEFINITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^(?:(![0-9]+)|@NAME) = (.*)"));
static KERNEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^define [^@]*@NAME\(.*( !kernel_arg_addr_space .*)"));
static ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r#"i32 ([0-9]+)|"([^"]*)""#));
static ANNOTATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\{ ptr [^{@]*@NAME[^@]*@NAME[^@]*@[^,]*, i32 [0-9]+,[^@}]*(?:@NAME)?"));

/// The kernels and the channels, or the reason for refusing the program. Parameters have no places yet.
pub fn read(ir: &str) -> Result<(Vec<Signature>, Vec<Channel>), String> {
    let named = DEFINITION.captures_iter(ir).map(|it| it.iter().skip(1).flatten().map(|it| it.as_str()).collect());
    let definitions: Vec<Vec<_>> = named.collect();
    let by_name: HashMap<_, _> = definitions.iter().map(|it| (it[0], it[1])).collect();
    // The numbers and the strings in a definition.
    let items = |name: &str| -> Vec<String> {
        let text = by_name.get(name).copied().unwrap_or_default();
        ITEM.captures_iter(text).map(|it| unescape(it.extract::<1>().1[0])).collect()
    };

    let mut annotations: HashMap<_, Vec<_>> = HashMap::new();
    for it in ANNOTATION.captures_iter(by_name.get("llvm.global.annotations").unwrap_or(&"")) {
        let number = it.get(3).and_then(|name| items(name.as_str()).first()?.parse().ok()).unwrap_or(0u32);
        let text = items(&it[2]).first().map(|text| text.trim_end_matches('\0').to_owned()).unwrap_or_default();
        annotations.entry(unescape(&it[1])).or_default().push((text, number));
    }
    let annotations = |name: &str| annotations.get(name).map_or(&[][..], Vec::as_slice);

    let mut kernels = Vec::new();
    for (_, [name, attachments]) in KERNEL.captures_iter(ir).map(|it| it.extract()) {
        let list = |kind: &str| {
            let mut words = attachments.split(' ').skip_while(|word| word.strip_prefix('!') != Some(kind));
            words.nth(1).map(items).unwrap_or_default()
        };
        let name = unescape(name);
        let columns =
            ["name", "type", "type_qual", "addr_space", "base_type"].map(|it| list(&format!("kernel_arg_{it}")));
        let parameters = (0..columns[0].len())
            .map(|index| parameter(&name, columns.each_ref().map(|it| it.get(index).cloned().unwrap_or_default())));
        let sizes: Vec<_> = list("reqd_work_group_size").iter().filter_map(|it| it.parse().ok()).collect();
        kernels.push(Signature {
            parameters: parameters.collect::<Result<_, _>>()?,
            required_group: sizes.try_into().ok(),
            is_task: annotations(&name).contains(&("dimensions".into(), 0)),
            // `prelude.h` renames what the C library has too.
            name: name.trim_start_matches("__own_").into(),
        });
    }

    let mut channels = Vec::new();
    for definition in definitions.iter().filter(|it| !it[1].starts_with("external")) {
        let Some((_, value)) = definition[1].split_once("addrspace(1) global ") else { continue };
        let name = unescape(definition[0]);
        if !annotations(&name).iter().any(|it| it.0 == "channel") {
            return Err(format!("`{name}` outlives a kernel, so it must be __constant or a channel"));
        }
        let shape: Vec<u32> = value.split(" x ").map_while(|it| it.strip_prefix('[')?.parse().ok()).collect();
        let count = shape.iter().copied().fold(1, u32::saturating_mul);
        if count > MOST_IN_ARRAY {
            return Err(format!("`{name}` has {count} channels, and the limit for one array is {MOST_IN_ARRAY}"));
        }
        channels.push(Channel {
            shape,
            depth: annotations(&name).iter().find(|it| it.0 == "depth").map_or(0, |it| it.1),
            io: annotations(&name).iter().find_map(|it| it.0.strip_prefix("io=")).map(String::from),
            name,
        });
    }
    Ok((kernels, channels))
}

fn parameter(kernel: &str, [name, type_name, qualifiers, space, base]: [String; 5]) -> Result<Parameter, String> {
    if base == "sampler_t" || (base.starts_with("image") && base.ends_with("_t")) {
        return Err(format!("`{name}` of the kernel `{kernel}` has the type {base}, and this device has no images"));
    }
    let space = match space.as_str() {
        "1" => Space::Global,
        "2" => Space::Constant,
        "3" => Space::Local,
        _ => Space::Private,
    };
    Ok(Parameter { name, type_name, qualifiers, space, offset: 0, bytes: 0 })
}

/// LLVM writes a backslash as two, and any other awkward byte as a backslash and two hexadecimal digits.
fn unescape(text: &str) -> String {
    static ESCAPE: LazyLock<regex::bytes::Regex> =
        LazyLock::new(|| regex::bytes::Regex::new(r"\\(\\|[0-9A-F]{2})").expect("a valid pattern"));
    let byte =
        |it: &regex::bytes::Captures| [u8::from_str_radix(&String::from_utf8_lossy(&it[1]), 16).unwrap_or(b'\\')];
    String::from_utf8_lossy(&ESCAPE.replace_all(text.trim_matches('"').as_bytes(), byte)).into()
}
