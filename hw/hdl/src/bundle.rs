//! Groups of ports that are wired together.

use std::ops::Index;

use crate::Net;

/// Named nets at the edge of a module or an instance. Index it by name for a single net.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub(crate) members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    pub net: Net,
    /// The enclosing module must drive it: an instance's input, or one of its own outputs.
    pub is_sink: bool,
}

impl Bundle {
    /// The members whose names start with `prefix` and an underscore, under the rest of their names. This is how a
    /// rust-hdl `LogicInterface` field called `prefix` appears.
    pub fn group(&self, prefix: &str) -> Bundle {
        let renamed = |member: &Member| {
            let name = member.name.strip_prefix(prefix)?.strip_prefix('_')?.into();
            Some(Member { name, ..member.clone() })
        };
        let members: Vec<_> = self.members.iter().filter_map(renamed).collect();
        assert!(!members.is_empty(), "no port starts with `{prefix}_` among {:?}", self.names());
        Bundle { members }
    }

    /// The bitwise OR of the members called `name`, for blocks of which all but one give zeros.
    pub fn merge<'a>(name: &str, bundles: impl IntoIterator<Item = &'a Bundle>) -> Net {
        bundles.into_iter().map(|bundle| bundle[name].clone()).reduce(|all, one| all | one).expect("some bundle")
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.members.iter().map(|member| member.name.as_str()).collect()
    }
}

impl Index<&str> for Bundle {
    type Output = Net;

    fn index(&self, name: &str) -> &Net {
        let member = self.members.iter().find(|member| member.name == name);
        &member.unwrap_or_else(|| panic!("no port `{name}` among {:?}", self.names())).net
    }
}
