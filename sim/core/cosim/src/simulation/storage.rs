//! Signals and RAMs inside a model, read and written where the model keeps them.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::CString;
use std::pin::Pin;

use crate::bridge::Model;

/// The bytes of one variable. They are valid while its model lives, and are used only between evaluations.
#[derive(Clone, Copy)]
pub struct Storage {
    address: *mut u8,
    pub bytes: usize,
}

impl Storage {
    /// Panics unless the variable was made public when the model was built.
    pub fn find(model: Pin<&mut Model>, scope: &str, name: &str) -> Self {
        let [c_scope, c_name] = [format!("TOP.{scope}"), name.into()].map(|it| CString::new(it).expect("a name"));
        let mut bytes = 0;
        // SAFETY: both strings end in a NUL and outlive the call.
        let address = unsafe { model.find(c_scope.as_ptr(), c_name.as_ptr(), &mut bytes) };
        assert!(!address.is_null(), "the model has no variable `{name}` in `{scope}`");
        Self { address, bytes }
    }

    /// Its contents, in the host's byte order.
    #[inline]
    pub fn contents(&mut self) -> &mut [u8] {
        // SAFETY: see the type's documentation. Each variable is found by one owner, which is borrowed here.
        unsafe { std::slice::from_raw_parts_mut(self.address, self.bytes) }
    }
}

/// A copy of some variables, which tells whether they have changed.
pub struct Snapshot(Vec<Word>);

/// Variables that lie side by side are compared eight bytes at a time.
struct Word {
    /// Aligned, and inside one of the model's structures, whose sizes and alignments are multiples of a word.
    address: *const u64,
    /// The bits that belong to the variables.
    mask: u64,
    copy: u64,
}

impl Word {
    #[inline(always)]
    fn read(&self) -> u64 {
        // SAFETY: see `address`. The model is not being evaluated.
        unsafe { self.address.read_volatile() & self.mask }
    }
}

impl Snapshot {
    /// The copy starts as zeros.
    pub fn of(variables: impl IntoIterator<Item = Storage>) -> Self {
        const BYTES: usize = size_of::<u64>();
        let mut masks = BTreeMap::<*const u64, u64>::new();
        for Storage { address, bytes } in variables {
            let (skipped, end) = (address.addr() % BYTES, address.addr() % BYTES + bytes);
            for start in (0..end).step_by(BYTES) {
                let (from, to) = (skipped.saturating_sub(start), (end - start).min(BYTES));
                let word = address.wrapping_sub(skipped).wrapping_add(start).cast_const().cast();
                *masks.entry(word).or_default() |= u64::MAX >> (8 * (BYTES - (to - from))) << (8 * from);
            }
        }
        Self(masks.into_iter().map(|(address, mask)| Word { address, mask, copy: 0 }).collect())
    }

    /// Whether the variables differ from the copy.
    #[inline]
    pub fn differs(&self) -> bool {
        self.0.iter().fold(0, |differences, word| differences | word.read() ^ word.copy) != 0
    }

    /// Copies them again.
    #[inline]
    pub fn update(&mut self) {
        self.0.iter_mut().for_each(|word| word.copy = word.read());
    }
}
