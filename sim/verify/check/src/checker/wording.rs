//! The words of a finding: a line for what happened and to which object, one for each access, and one for the fix.

use warpmesh_commands::{Memory, Usage};
use warpmesh_isa::map::{ARGUMENTS, ARGUMENTS_BYTES, SHARED_BASE};
use warpmesh_machine::{Finding, Issued, Place};

use super::Checker;
use super::commands::Taken;
use super::launches::Resident;
use crate::defect::Defect;
use crate::layout::{Area, Matrix, Stray};
use crate::origins::OriginId;
use crate::shadow::Stamp;

impl Checker<'_> {
    pub(super) fn place(&self, origin: OriginId) -> Place {
        self.with_sources(self.origins.program_of(origin), |sources| sources.place(&self.origins.site(origin)))
    }

    pub(super) fn explain(&self, defect: Defect, address: u32) -> Finding {
        let mut finding = Finding::new(defect.kind(), self.headline(defect, address));
        let mut places = Vec::new();
        for party in defect.parties().into_iter().flatten() {
            let place = self.place(party.origin());
            let noun = self.origins.role(party.origin()).noun();
            let lead = if matches!(defect, Defect::Race(..)) { format!("{noun} by") } else { "by".into() };
            finding.message += &format!("\n  {lead} {}\n    at {}", self.name_accessor(party, address), place.trail());
            places.push(place);
        }
        let history = defect.object().map(|id| self.history(id)).unwrap_or_default();
        finding.message.extend(history.iter().map(|(what, place)| format!("\n  {what} at {}", place.trail())));
        let (fix, mentioned) = self.fix(defect, address);
        finding.message += &format!("\n  cure: {fix}");
        if let Some(folder) = self.with_sources(self.origins.program, |sources| sources.folder()) {
            finding.message = finding.message.replace(&format!(" {folder}/"), " ");
        }
        let own = places.iter().flat_map(|it| it.locations().take(1));
        for location in
            own.chain(places.iter().chain(history.iter().map(|it| &it.1)).chain(&mentioned).flat_map(Place::locations))
        {
            if !finding.locations.contains(location) {
                finding.locations.push(location.clone());
            }
        }
        finding
    }

    fn headline(&self, defect: Defect, address: u32) -> String {
        let noun = |stamp: Stamp| self.origins.role(stamp.origin()).noun();
        let latest = defect.parties().into_iter().flatten().last();
        let object = latest.and_then(|by| self.name_local(by, address)).unwrap_or_else(|| self.name_address(address));
        match defect {
            Defect::Race(earlier, later) => match (noun(earlier), noun(later)) {
                (first, second) if first == second => format!("nothing orders two {first}s of {object}"),
                (first, second) => format!("nothing orders the {first} and the {second} of {object}"),
            },
            Defect::Stray(by, Stray::ReadOnly) => format!("{} of {object}, which is code or a constant", noun(by)),
            Defect::Outside(by, id) | Defect::Freed(by, id) => {
                format!("{} of {address:#010x}, {}", noun(by), self.name_beside(id, address))
            }
            Defect::NoBlock(_, id) => self.name_bad_free(id, address),
            Defect::Stray(by, _) => format!("{} of {object}", noun(by)),
            Defect::Unwritten(by) => format!("{} of {object}, which nothing has written", noun(by)),
            Defect::UnwrittenSum { row, column, usage, .. } => {
                let noun = if usage == Usage::Add { "addition to" } else { "read of" };
                format!("{noun} accumulator row {row}, column {column}, which nothing has written")
            }
            Defect::NoResult => format!("the run ended, and nothing had written {object}"),
            Defect::TwoDrivers(..) => {
                "two threads write RS1, RS2 and INST with nothing to order them, so their commands can mix".into()
            }
            Defect::Misuse(_, misuse) => misuse.describe(&object),
        }
    }

    /// The command that made a stamp, if it is a unit's and is still remembered.
    fn command_behind(&self, stamp: Stamp) -> Option<&Taken> {
        let cluster = (stamp.agent() as usize).checked_sub(self.order.threads.len())?;
        self.units[cluster].taken_at(stamp.time())
    }

    /// The thread that made an access, or issued its command.
    pub(super) fn thread_behind(&self, stamp: Stamp) -> Option<usize> {
        match self.order.is_unit(stamp.agent()) {
            true => self.command_behind(stamp).map(|it| it.issuer),
            false => Some(stamp.agent() as usize),
        }
    }

    fn name_accessor(&self, stamp: Stamp, address: u32) -> String {
        if self.is_device() {
            let Some(Resident { launched, group, number, .. }) = self.resident_behind(stamp) else {
                return "an earlier work-item".into();
            };
            let (launch, lanes) = (&launched.launch, self.config.lanes);
            let item = launch.name_item(*group, number * lanes + stamp.agent() % lanes);
            return format!("{item} of `{}`", launch.name);
        }
        if !self.order.is_unit(stamp.agent()) {
            return self.name_thread(stamp.agent() as usize);
        }
        let Some(taken) = self.command_behind(stamp) else { return "a command of the matrix unit".into() };
        let mut name = format!("the matrix unit's {}", taken.command.opcode().map_or("command", |it| it.name()));
        if let word @ Issued::Cisc(_) = taken.issued {
            name += &format!(" from {word}");
        }
        if let Some(offset) = self.layout.as_addressed(address).checked_sub(SHARED_BASE) {
            let (row, writes) = (offset / self.config.row_bytes(), self.origins.role(stamp.origin()).writes());
            let mut tiles = taken.jobs.iter().flat_map(|job| job.rows()).filter(|it| it.memory == Memory::Scratchpad);
            if let Some(tile) = tiles.find(|it| it.written == writes && it.range.contains(&row)) {
                name += &format!(" on the tile in rows {}-{}", tile.range.start, tile.range.end - 1);
            }
        }
        format!("{name}, issued by {}", self.name_thread(taken.issuer))
    }

    fn name_thread(&self, thread: usize) -> String {
        if self.has_one_hart() {
            return "the hart".into();
        }
        let site = self.order.site_of(thread as u32);
        let cluster = if self.units.len() > 1 { format!("cluster {}, ", self.cluster(&site)) } else { "".into() };
        let (core, lane) = (site.core % self.config.cores, site.lanes.trailing_zeros());
        format!("{cluster}core {core}, warp {}, lane {lane}", site.warp)
    }

    fn named_area_at(&self, address: u32) -> Option<&Area> {
        self.layout.owned.areas.iter().find(|it| it.name().is_some() && it.range.contains(&address))
    }

    pub(super) fn variable(&self, address: u32) -> Option<String> {
        self.with_sources(self.origins.program, |sources| sources.variable(address)).map(|it| format!("`{it}`"))
    }

    /// Names a byte of a work-item's local memory as that item knows it.
    fn name_local(&self, by: Stamp, address: u32) -> Option<String> {
        let Resident { launched, local, .. } = self.resident_behind(by)?;
        let offset = address.checked_sub(*local)?;
        let address = launched.launch.local.start + offset;
        let name = self.variable(address).unwrap_or_else(|| format!("byte {offset} of local memory"));
        Some(format!("{name} ({address:#010x})"))
    }

    /// A number for the matrix, variable or kind of memory at an address.
    pub(super) fn object_at(&self, address: u32) -> u32 {
        let named = self.named_area_at(address).map(|it| it.range.start);
        let program = self.program(self.origins.program);
        let named = named.or_else(|| program.variable_at(self.layout.as_addressed(address)).map(|(_, it)| it.address));
        named.unwrap_or_else(|| match address {
            SHARED_BASE.. => SHARED_BASE,
            _ if self.layout.stack_at(address).is_some() => SHARED_BASE - 1,
            _ => self.layout.is_owned(&(address..address + 1)).into(),
        })
    }

    pub(super) fn name_address(&self, unique: u32) -> String {
        let (address, layout) = (self.layout.as_addressed(unique), &self.layout);
        let name = if let Some(part) = self.named_area_at(address).and_then(|it| it.part(address)) {
            part
        } else if let Some(variable) = self.variable(address) {
            variable
        } else if layout.shared.contains(&address) {
            let (offset, row_bytes) = (address - SHARED_BASE, self.config.row_bytes());
            let (row, column) = (offset / row_bytes, offset % row_bytes / self.config.element.bytes());
            let cluster = (unique - SHARED_BASE) / self.layout.cluster_stride;
            let whose = if self.units.len() > 1 { format!("cluster {cluster}'s ") } else { String::new() };
            format!("{whose}scratchpad row {row}, column {column}")
        } else if layout.print_buffer.contains(&address) {
            format!("byte {} of the print buffer, which follows shared memory", address - layout.shared.end)
        } else if let Some(owner) = layout.stack_at(address) {
            format!("the stack of {}", self.name_thread(owner))
        } else if let Some(byte) = self.name_in_block(address) {
            byte
        } else if layout.heap.contains(&address) {
            format!("byte {} of the heap", address - layout.heap.start)
        } else if let offset @ ..ARGUMENTS_BYTES = address.wrapping_sub(ARGUMENTS)
            && !self.is_device()
        {
            format!("byte {offset} of the arguments")
        } else if layout.is_owned(&(address..address + 1)) {
            return format!("{address:#010x}");
        } else {
            return format!("{address:#010x}, {}", self.name_stray(address));
        };
        format!("{name} ({address:#010x})")
    }
}

impl Area {
    pub(super) fn name(&self) -> Option<&String> {
        self.matrix.as_ref().map(|it| &it.name).or(self.name.as_ref())
    }

    /// Names one of its bytes.
    fn part(&self, address: u32) -> Option<String> {
        self.element(address)
            .or_else(|| Some(format!("byte {} of {}", address - self.range.start, self.name.as_ref()?)))
    }

    pub(super) fn element(&self, address: u32) -> Option<String> {
        let Matrix { name, columns, element_bytes } = self.matrix.as_ref()?;
        let index = (i64::from(address) - i64::from(self.range.start)).checked_div_euclid((*element_bytes).into())?;
        let row = index.checked_div_euclid((*columns).into())?;
        Some(format!("{name}[{row}][{}]", index - row * i64::from(*columns)))
    }
}
