//! Reads kernels' signatures and channels' attributes from unoptimised LLVM assembly. An object file has neither.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::OWN;
use super::assembly::{Assembly, Defined, items, pattern, unescape};
use super::binary::{Channel, Parameter, Signature, Space};

/// Each channel of an array has a name and a queue of its own on every device.
const MOST_IN_ARRAY: u32 = 1 << 16;

static ANNOTATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\{ ptr [^{@]*@NAME[^@]*@NAME[^@]*@[^,]*, i32 [0-9]+,[^@}]*(?:@NAME)?"));

/// A value of the hinted type, and whether that is signed.
static TYPE_HINT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{(?:<([0-9]+) x )?(\w+)>? \w+, i32 ([01])\}"));

/// The kernels and the channels, or the reason for refusing the program. Parameters have no places yet.
pub fn read(assembly: &Assembly) -> Result<(Vec<Signature>, Vec<Channel>), String> {
    let items = |name: &str| items(assembly.definition(name));
    let mut annotations: HashMap<_, Vec<_>> = HashMap::new();
    for it in ANNOTATION.captures_iter(assembly.definition("llvm.global.annotations")) {
        let number = it.get(3).and_then(|name| items(name.as_str()).first()?.parse().ok()).unwrap_or(0u32);
        let text = items(&it[2]).first().map(|text| text.trim_end_matches('\0').to_owned()).unwrap_or_default();
        annotations.entry(unescape(&it[1])).or_default().push((text, number));
    }
    let annotations = |name: &str| annotations.get(name).map_or(&[][..], Vec::as_slice);

    let kernels = assembly.functions().filter(Defined::is_kernel).map(|kernel| {
        let dimensions = annotations(&kernel.symbol).iter().find(|it| it.0 == "dimensions");
        signature(assembly, &kernel, dimensions.map(|it| it.1))
    });
    let kernels = kernels.collect::<Result<_, _>>()?;

    let mut channels = Vec::new();
    for (name, definition) in assembly.definitions.iter().filter(|it| !it.1.starts_with("external")) {
        let Some((_, value)) = definition.split_once("addrspace(1) global ") else { continue };
        let name = unescape(name);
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

/// `dimensions` is its `max_global_work_dim`.
fn signature(assembly: &Assembly, kernel: &Defined, dimensions: Option<u32>) -> Result<Signature, String> {
    let name = kernel.symbol.trim_start_matches(OWN);
    let list = |kind: &str| items(assembly.attached(kernel.head, kind));
    let numbers = |kind| list(kind).iter().filter_map(|it| it.parse().ok()).collect::<Vec<u32>>();
    let columns = ["name", "type", "type_qual", "addr_space", "base_type"].map(|it| list(&format!("kernel_arg_{it}")));
    let parameters = (0..columns[0].len())
        .map(|index| parameter(name, columns.each_ref().map(|it| it.get(index).cloned().unwrap_or_default())));

    let [group, sub_group] = ["reqd_work_group_size", "intel_reqd_sub_group_size"];
    let sizes = [group, "work_group_size_hint", sub_group].map(|kind| (kind, list(kind).join(",")));
    let others = [
        ("vec_type_hint", hinted_type(assembly.attached(kernel.head, "vec_type_hint")).unwrap_or_default()),
        ("max_global_work_dim", dimensions.map(|it| it.to_string()).unwrap_or_default()),
    ];
    let given = sizes.into_iter().chain(others).filter(|it| !it.1.is_empty());
    Ok(Signature {
        name: name.into(),
        parameters: parameters.collect::<Result<_, _>>()?,
        required_group: numbers(group).try_into().ok(),
        is_task: dimensions == Some(0),
        required_sub_group: numbers(sub_group).pop(),
        attributes: given.map(|(kind, value)| format!("{kind}({value})")).collect::<Vec<_>>().join(" "),
        place: assembly.place(kernel.head),
    })
}

/// As OpenCL C spells it.
fn hinted_type(hint: &str) -> Option<String> {
    let hint = TYPE_HINT.captures(hint)?;
    let (width, sign) = (hint.get(1).map_or("", |it| it.as_str()), if &hint[3] == "1" { "" } else { "u" });
    let integers = [("i8", "char"), ("i16", "short"), ("i32", "int"), ("i64", "long")];
    Some(match integers.iter().find(|it| *it.0 == hint[2]) {
        Some((_, integer)) => format!("{sign}{integer}{width}"),
        None => format!("{}{width}", &hint[2]),
    })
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
