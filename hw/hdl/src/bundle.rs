//! Groups of ports that are wired together: by name in a [`Bundle`], or as the fields of a struct.

use std::ops::Index;

use crate::net::Net;

/// Named nets at the edge of a module or an instance. Index it by name for a single net.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// Each net, after its name.
    pub members: Vec<(String, Net)>,
}

impl Bundle {
    /// The members whose names start with `prefix` and an underscore, under the rest of their names. This is how a
    /// rust-hdl `LogicInterface` field called `prefix` appears.
    pub fn group(&self, prefix: &str) -> Bundle {
        self.get(prefix)
    }

    /// The port or the group called `name`, as a `P`.
    pub fn get<P: Ports>(&self, name: &str) -> P {
        P::find(self, name).unwrap_or_else(|| panic!("no port `{name}` among {:?}", self.names()))
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.members.iter().map(|(name, _)| name.as_str()).collect()
    }
}

impl Index<&str> for Bundle {
    type Output = Net;

    fn index(&self, name: &str) -> &Net {
        let member = self.members.iter().find(|member| member.0 == name);
        &member.unwrap_or_else(|| panic!("no port `{name}` among {:?}", self.names())).1
    }
}

/// A net or a group of them. [`ports!`](crate::ports) declares a struct that is one.
pub trait Ports: Sized {
    /// Those of `bundle` that are called `name`, if it has any.
    fn find(bundle: &Bundle, name: &str) -> Option<Self>;

    /// Its nets by name. A single net's is empty.
    fn bundle(&self) -> Bundle;
}

impl Ports for Net {
    fn find(bundle: &Bundle, name: &str) -> Option<Self> {
        bundle.members.iter().find(|member| member.0 == name).map(|member| member.1.clone())
    }

    fn bundle(&self) -> Bundle {
        Bundle { members: vec![(String::new(), self.clone())] }
    }
}

impl Ports for Bundle {
    fn find(bundle: &Bundle, prefix: &str) -> Option<Self> {
        let renamed =
            |(name, net): &(String, Net)| Some((name.strip_prefix(prefix)?.strip_prefix('_')?.into(), net.clone()));
        Some(Self { members: bundle.members.iter().filter_map(renamed).collect() }).filter(|it| !it.members.is_empty())
    }

    fn bundle(&self) -> Bundle {
        self.clone()
    }
}

/// Ports that only some configurations have.
impl<P: Ports> Ports for Option<P> {
    fn find(bundle: &Bundle, name: &str) -> Option<Self> {
        Some(P::find(bundle, name))
    }

    fn bundle(&self) -> Bundle {
        self.as_ref().map(P::bundle).unwrap_or_default()
    }
}

/// Declares a struct of [`Ports`], which is made `from` a [`Bundle`] with the same names. A field without a type is a
/// [`Net`].
#[macro_export]
macro_rules! ports {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident $(: $kind:ty)?),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone)]
        $visibility struct $name {
            $(pub $field: $crate::ports!(@type $($kind)?),)*
        }

        impl From<$crate::Bundle> for $name {
            fn from(bundle: $crate::Bundle) -> Self {
                Self { $($field: bundle.get(stringify!($field)),)* }
            }
        }

        impl $crate::Ports for $name {
            fn find(bundle: &$crate::Bundle, name: &str) -> Option<Self> {
                <$crate::Bundle as $crate::Ports>::find(bundle, name).map(Self::from)
            }

            fn bundle(&self) -> $crate::Bundle {
                let mut members = Vec::new();
                $(for (name, net) in $crate::Ports::bundle(&self.$field).members {
                    members.push((format!("{}_{name}", stringify!($field)).trim_end_matches('_').into(), net));
                })*
                $crate::Bundle { members }
            }
        }
    };
    (@type) => { $crate::Net };
    (@type $kind:ty) => { $kind };
}
