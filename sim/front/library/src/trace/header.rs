//! The scopes and signals of a waveform, gathered from the headers of its sources.

use std::collections::HashSet;
use std::io;

use vcd::ScopeItem;

use super::names::{Namer, Names};
use super::scopes::{CORES, Selection};

/// A scope of the waveform.
#[derive(Default)]
pub struct Scope {
    pub name: String,
    /// Each with the number of its signal, which it may share with others.
    pub variables: Vec<(String, usize)>,
    taken: HashSet<String>,
    pub scopes: Vec<Scope>,
}

impl Scope {
    fn child(&mut self, name: &str) -> &mut Self {
        let index = self.scopes.iter().rposition(|it| it.name == name).unwrap_or(self.scopes.len());
        if index == self.scopes.len() {
            self.scopes.push(Self { name: name.into(), ..Self::default() });
        }
        &mut self.scopes[index]
    }

    /// Visits every variable with its path.
    fn walk(&self, prefix: &str, visit: &mut impl FnMut(String, usize)) {
        self.variables.iter().for_each(|(name, signal)| visit(format!("{prefix}{name}"), *signal));
        self.scopes.iter().for_each(|scope| scope.walk(&format!("{prefix}{}.", scope.name), visit));
    }
}

/// Where the changes of one of a source's signals go.
#[derive(Clone, Copy)]
pub struct Target {
    pub signal: usize,
    /// The signal that has the names of its values.
    pub names: Option<(usize, Namer)>,
}

/// A source's targets, by [`index`].
pub type Targets = Vec<Option<Target>>;

/// A number for an identifier of a VCD, which is small if that is short.
#[inline]
pub fn index(identifier: &[u8]) -> usize {
    identifier.iter().rfold(0, |high, &letter| high * usize::from(b'~' - b' ' + 1) + usize::from(letter - b' '))
}

pub struct Catalogue<'a> {
    pub root: Scope,
    /// By signal.
    pub widths: Vec<u32>,
    /// The signal of every `clk`. No source gives it, since an idle block's is still held low as a window opens.
    pub clock: Option<usize>,
    pub names: Names<'a>,
    selection: Selection,
}

impl<'a> Catalogue<'a> {
    pub fn new(selection: Selection, names: Names<'a>) -> Self {
        Self { root: Scope::default(), widths: Vec::new(), clock: None, names, selection }
    }

    /// Adds a source, whose top module is to have the path `root`. Takes its header from `text`.
    pub fn add(&mut self, root: &str, text: &mut &[u8]) -> io::Result<Targets> {
        let (header, mut targets) = (vcd::Parser::new(text).parse_header()?, Targets::new());
        let top = |items: &'_ [ScopeItem]| {
            items.iter().find_map(|it| if let ScopeItem::Scope(it) = it { Some(it.clone()) } else { None })
        };
        // Verilator puts a scope of its own around the top module.
        let module = top(&header.items).and_then(|it| if it.identifier == "TOP" { top(&it.items) } else { Some(it) });
        module.iter().for_each(|it| self.add_scope(root, &it.items, &mut targets));
        Ok(targets)
    }

    fn add_scope(&mut self, path: &str, items: &[ScopeItem], targets: &mut Targets) {
        // The selection and the names are the same in every cluster.
        let (first, rest) = path.split_at(path.find('.').unwrap_or(path.len()));
        let is_of_cores = first.starts_with(CORES);
        let general = if is_of_cores { format!("{CORES}{rest}") } else { rest.trim_start_matches('.').into() };
        for item in items {
            match item {
                ScopeItem::Scope(scope) => {
                    self.add_scope(&format!("{path}.{}", scope.identifier), &scope.items, targets)
                }
                ScopeItem::Var(var) if !is_of_cores || self.selection.has_of_cores(&general) => {
                    self.add_variable(path, &general, var, targets);
                }
                _ => {}
            }
        }
    }

    fn add_variable(&mut self, path: &str, general: &str, var: &vcd::Var, targets: &mut Targets) {
        let Self { root, widths, clock, names, .. } = self;
        let Scope { variables, taken, .. } = path.split('.').fold(root, Scope::child);
        let word = var.index.filter(|_| var.size == 1).map_or(String::new(), |it| it.to_string());
        let name = var.reference.clone() + &word;
        // A block that is Verilated apart has its ports in both models.
        if !taken.insert(name.clone()) {
            return;
        }
        let mut new_signal = |width| {
            widths.push(width);
            widths.len() - 1
        };
        if name == "clk" {
            return variables.push((name, *clock.get_or_insert_with(|| new_signal(1))));
        }
        let index = index(var.code.to_string().as_bytes());
        targets.resize(targets.len().max(index + 1), None);
        let target = targets[index].get_or_insert_with(|| Target { signal: new_signal(var.size), names: None });
        variables.push((name, target.signal));
        if let Some((name, namer)) = names.of(general, &var.reference) {
            variables.push((name, target.names.get_or_insert_with(|| (new_signal(names.bits(namer)), namer)).0));
        }
    }

    /// The path of every variable, with its width.
    pub fn paths(&self) -> Vec<(String, u32)> {
        let mut paths = Vec::new();
        self.root.walk("", &mut |path, signal| paths.push((path, self.widths[signal])));
        paths
    }
}
