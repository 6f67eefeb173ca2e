//! A stream as text: a header of three lines, then a step on each line. `#` starts a comment.
//!
//! ```text
//! warpmesh-stream 2
//! config base=virgo-fp32 dim=4
//! data 7 4 0 coarse                           # seed, grain, specials, palette
//! mmio MVIN 0xa0000000 0x4000400000010        # or `direct`; a command with no name is given by number
//! cisc 0x10
//! read 2 8                                    # line, count
//! write 2 8 0xff                              # line, count, strobe
//! drain
//! occupancy 1
//! idle 20
//! fence
//! bus-error read SLVERR 3                     # or `write`, or `DECERR`; after 3 good responses
//! reset 2                                     # cycles
//! ```

use std::fmt;
use std::str::FromStr;

use warpmesh_cosim::{BusError, Direction};
use warpmesh_isa::fields::instruction;
use warpmesh_isa::settings::Settings;
use warpmesh_isa::{Command, Config, Opcode};

use crate::{Data, Palette, Step, Stream};

const MAGIC: &str = "warpmesh-stream";
const FORMAT: &str = "2";
/// Indexed by [`Direction`], and by [`BusError::is_decode_error`].
pub(crate) const DIRECTIONS: [&str; 2] = ["read", "write"];
pub(crate) const RESPONSES: [&str; 2] = ["SLVERR", "DECERR"];
const MOST_IDLE_CYCLES: u32 = 100_000;

/// Text that is not a stream.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ParseError {
    line: usize,
    message: String,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut issue = |route, Command { number, rs1, rs2 }| {
            let name = Opcode::from_number(number).map_or_else(|| number.to_string(), |it| it.name().into());
            write!(f, "{route:6} {name:25} {rs1:#018x} {rs2:#018x}")
        };
        match *self {
            Self::Mmio(command) => issue("mmio", command),
            Self::Direct(command) => issue("direct", command),
            Self::Cisc(word) => write!(f, "cisc   {word:#010x}"),
            Self::Read { line, count } => write!(f, "read   {line} {count}"),
            Self::Write { line, count, strobe } => write!(f, "write  {line} {count} {strobe:#010x}"),
            Self::Drain => write!(f, "drain"),
            Self::Occupancy(most) => write!(f, "occupancy {most}"),
            Self::Fence => write!(f, "fence"),
            Self::Idle(cycles) => write!(f, "idle   {cycles}"),
            Self::Reset(cycles) => write!(f, "reset  {cycles}"),
            Self::BusError(BusError { direction, is_decode_error, after }) => {
                let response = RESPONSES[usize::from(is_decode_error)];
                write!(f, "bus-error {} {response} {after}", DIRECTIONS[direction as usize])
            }
        }
    }
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Data { seed, grain, specials, palette } = self.data;
        writeln!(f, "{MAGIC} {FORMAT}")?;
        writeln!(f, "config {}", self.config.to_toml().trim().replace([' ', '"'], "").replace('\n', " "))?;
        writeln!(f, "data {seed} {grain} {specials} {}", palette.name())?;
        self.steps.iter().zip(1..).try_for_each(|(step, number)| writeln!(f, "{:70} # {number}", step.to_string()))
    }
}

impl FromStr for Stream {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let words = |line| str::split(line, '#').next().unwrap_or_default().split_whitespace().collect::<Vec<_>>();
        let all = (1..).zip(text.lines().map(words));
        let mut lines = all.filter(|(_, words)| !words.is_empty());
        let mut next = || lines.next().unwrap_or((text.lines().count() + 1, Vec::new()));
        parse(next(), version)?;
        let (config, data) = (parse(next(), config)?, parse(next(), data)?);
        Ok(Self { config, data, steps: lines.map(|line| parse(line, step)).collect::<Result<_, _>>()? })
    }
}

fn parse<T>((line, words): (usize, Vec<&str>), parser: fn(&[&str]) -> Result<T, String>) -> Result<T, ParseError> {
    parser(&words).map_err(|message| ParseError { line, message })
}

fn version(words: &[&str]) -> Result<(), String> {
    match words {
        [MAGIC, FORMAT] => Ok(()),
        [MAGIC, other] => Err(format!("this stream has format {other}, and only format {FORMAT} can be read")),
        _ => Err(format!("a stream starts with `{MAGIC}` and the number of its format")),
    }
}

fn config(words: &[&str]) -> Result<Config, String> {
    let ["config", assignments @ ..] = words else { return Err("expected `config KEY=VALUE...`".into()) };
    let mut settings = Settings::default();
    assignments
        .iter()
        .try_for_each(|it| settings.set(it))
        .and_then(|()| settings.resolve())
        .map_err(|it| it.to_string())
}

fn data(words: &[&str]) -> Result<Data, String> {
    let expected = || {
        let names = Palette::ALL.map(Palette::name).join(", ");
        format!("expected `data SEED GRAIN SPECIALS PALETTE`, where GRAIN is 1, 2 or 4 and the palettes are {names}")
    };
    let ["data", seed, grain @ ("1" | "2" | "4"), specials, name] = words else { return Err(expected()) };
    let palette = Palette::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name)).ok_or_else(expected)?;
    Ok(Data { seed: number(seed, u64::MAX)?, grain: word(grain)?, specials: number(specials, 1024)?, palette })
}

fn step(words: &[&str]) -> Result<Step, String> {
    Ok(match *words {
        ["mmio", name, rs1, rs2] => Step::Mmio(command(name, rs1, rs2)?),
        ["direct", name, rs1, rs2] => Step::Direct(command(name, rs1, rs2)?),
        ["cisc", value] => Step::Cisc(word(value)?),
        ["read", line, count] => Step::Read { line: word(line)?, count: word(count)? },
        ["write", line, count, strobe] => Step::Write { line: word(line)?, count: word(count)?, strobe: word(strobe)? },
        ["drain"] => Step::Drain,
        ["occupancy", most] => Step::Occupancy(word(most)?),
        ["fence"] => Step::Fence,
        ["idle", cycles] => Step::Idle(number(cycles, MOST_IDLE_CYCLES)?),
        ["reset", cycles] => match number(cycles, MOST_IDLE_CYCLES)? {
            0 => return Err("a reset lasts a cycle or more".into()),
            cycles => Step::Reset(cycles),
        },
        ["bus-error", direction, response, after] => Step::BusError(BusError {
            direction: Direction::ALL[choice(direction, DIRECTIONS)?],
            is_decode_error: choice(response, RESPONSES)? == 1,
            after: word(after)?,
        }),
        _ => return Err(format!("`{}` is not a step", words.join(" "))),
    })
}

fn command(name: &str, rs1: &str, rs2: &str) -> Result<Command, String> {
    let number_of_name = match Opcode::ALL.iter().find(|opcode| opcode.name().eq_ignore_ascii_case(name)) {
        Some(&opcode) => opcode as u8,
        None => number(name, instruction::OPCODE.max() as u8).map_err(|_| format!("`{name}` is not a command"))?,
    };
    Ok(Command { number: number_of_name, rs1: number(rs1, u64::MAX)?, rs2: number(rs2, u64::MAX)? })
}

fn choice(text: &str, [first, second]: [&str; 2]) -> Result<usize, String> {
    let index = [first, second].iter().position(|it| it.eq_ignore_ascii_case(text));
    index.ok_or_else(|| format!("`{text}` is neither `{first}` nor `{second}`"))
}

fn word(text: &str) -> Result<u32, String> {
    number(text, u32::MAX)
}

fn number<T: TryFrom<u64> + PartialOrd + fmt::Display>(text: &str, most: T) -> Result<T, String> {
    let value = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
    let value = value.ok().and_then(|value| T::try_from(value).ok()).filter(|value| *value <= most);
    value.ok_or_else(|| format!("`{text}` is not a number from 0 to {most}"))
}
