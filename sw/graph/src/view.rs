//! Tensors in main memory, before it has addresses.

use std::sync::Arc;

use crate::format::Format;
use crate::layout::Layout;

/// A buffer's place in the list of them.
pub type BufferId = usize;

/// A piece of main memory.
pub enum Buffer {
    /// The host fills it, and the program only reads it.
    Constant(Arc<[u8]>),
    /// So many bytes, which others may use before and after.
    Variable(usize),
}

impl Buffer {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Constant(bytes) => bytes.len(),
            Self::Variable(bytes) => *bytes,
        }
    }
}

/// Some of a buffer's elements, as a tensor.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub buffer: BufferId,
    pub format: Format,
    pub layout: Layout,
}

impl View {
    /// Other elements of the same buffer.
    pub fn with(&self, layout: Layout) -> Self {
        Self { layout, ..*self }
    }

    /// Whether the elements of both may have a byte in common.
    pub fn may_overlap(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.layout.span());
        self.buffer == other.buffer && own.start() <= others.end() && others.start() <= own.end()
    }

    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }
}
