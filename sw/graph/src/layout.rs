//! Where a tensor's elements are in a flat array.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use crate::graph::Move;

/// The order of an NCHW image's axes that keeps each pixel's channels together.
pub const CHANNELS_LAST: [usize; 4] = [0, 2, 3, 1];

/// The row-major order of so many axes. An order lists the axes from the outermost in memory to the innermost.
pub fn row_major(rank: usize) -> Vec<usize> {
    (0..rank).collect()
}

/// An order's part for a tensor that has only the last `rank` axes.
pub fn trailing(order: &[usize], rank: usize) -> Vec<usize> {
    order.iter().filter_map(|axis| axis.checked_sub(order.len() - rank)).collect()
}

/// A shape with strides, in elements. An axis of size 1 has stride 0, so equal layouts compare equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub offset: usize,
    pub shape: Vec<usize>,
    pub strides: Vec<isize>,
}

impl Layout {
    /// From each axis's size and stride.
    pub fn new(offset: usize, axes: impl IntoIterator<Item = (usize, isize)>) -> Self {
        let (shape, strides) = axes.into_iter().map(|(size, stride)| (size, if size > 1 { stride } else { 0 })).unzip();
        Self { offset, shape, strides }
    }

    /// Without gaps, in this order.
    pub fn dense(shape: &[usize], order: &[usize]) -> Self {
        let (mut strides, mut stride) = (vec![0; shape.len()], 1);
        for &axis in order.iter().rev() {
            strides[axis] = stride;
            stride *= shape[axis] as isize;
        }
        Self::new(0, shape.iter().copied().zip(strides))
    }

    pub fn row_major(shape: &[usize]) -> Self {
        Self::dense(shape, &row_major(shape.len()))
    }

    pub fn axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> {
        self.shape.iter().copied().zip(self.strides.iter().copied())
    }

    pub fn elements(&self) -> usize {
        self.shape.iter().product()
    }

    /// How many elements there are, without the repeats along broadcast axes.
    pub fn distinct_elements(&self) -> usize {
        self.axes().map(|(size, stride)| if stride == 0 { size.min(1) } else { size }).product()
    }

    /// From the lowest place of an element to the highest.
    pub fn span(&self) -> RangeInclusive<isize> {
        let reach = |limit: fn(isize, isize) -> isize| {
            self.offset as isize
                + self.axes().map(|(size, stride)| limit(stride * (size as isize - 1), 0)).sum::<isize>()
        };
        reach(isize::min)..=reach(isize::max)
    }

    /// The order in memory. Axes that take none come first.
    pub fn order(&self) -> Vec<usize> {
        let mut order = row_major(self.shape.len());
        order.sort_by_key(|&axis| Reverse(self.strides[axis].unsigned_abs().wrapping_sub(1)));
        order
    }

    pub fn is_dense(&self, order: &[usize]) -> bool {
        self.strides == Self::dense(&self.shape, order).strides
    }

    pub fn transposed(&self, order: &[usize]) -> Self {
        Self::new(self.offset, order.iter().map(|&axis| (self.shape[axis], self.strides[axis])))
    }

    /// NumPy's broadcasting.
    pub fn expanded(&self, shape: &[usize]) -> Self {
        let strides = std::iter::repeat_n(0, shape.len() - self.shape.len()).chain(self.strides.iter().copied());
        Self::new(self.offset, shape.iter().copied().zip(strides))
    }

    /// `count` elements along one axis, from `start` on.
    pub fn part(&self, axis: usize, start: usize, count: usize) -> Self {
        let axes = self.axes().enumerate().map(|(at, (size, stride))| (if at == axis { count } else { size }, stride));
        Self::new(self.offset.wrapping_add_signed(start as isize * self.strides[axis]), axes)
    }

    /// The same elements in row-major order under another shape, if strides can describe that.
    pub fn reshaped(&self, shape: &[usize]) -> Option<Self> {
        let merged = merge_axes(std::slice::from_ref(self), None).0.remove(0);
        let (mut runs, mut strides) = (merged.axes().rev(), vec![0; shape.len()]);
        let (mut left, mut stride) = (1, 0);
        for (axis, &size) in shape.iter().enumerate().rev().filter(|it| *it.1 > 1) {
            if left == 1 {
                (left, stride) = runs.next()?;
            }
            left.is_multiple_of(size).then_some(())?;
            strides[axis] = stride;
            (left, stride) = (left / size, stride * size as isize);
        }
        Some(Self::new(self.offset, shape.iter().copied().zip(strides)))
    }

    /// The layout of a move's result, which has this shape. Only a reshape may have none.
    pub fn moved(&self, how: &Move, shape: &[usize]) -> Option<Self> {
        match how {
            Move::Reshape => self.reshaped(shape),
            Move::Transpose(order) => Some(self.transposed(order)),
            Move::Expand => Some(self.expanded(shape)),
            Move::Slice(slices) => {
                let axes = || slices.iter().zip(&self.strides);
                let skipped = axes().map(|(&(start, _), stride)| start as isize * stride).sum();
                let strides = axes().map(|((_, step), stride)| step.wrapping_mul(*stride));
                Some(Self::new(self.offset.wrapping_add_signed(skipped), shape.iter().copied().zip(strides)))
            }
        }
    }

    /// The place of each element, in row-major order.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let (mut index, mut next) = (vec![0; self.shape.len()], self.offset);
        (0..self.elements()).map(move |_| {
            let place = next;
            for (at, (&size, &stride)) in index.iter_mut().zip(self.shape.iter().zip(&self.strides)).rev() {
                *at += 1;
                if *at < size {
                    next = next.wrapping_add_signed(stride);
                    break;
                }
                (*at, next) = (0, next.wrapping_add_signed(stride * (1 - size as isize)));
            }
            place
        })
    }

    /// Its elements of an array, in row-major order.
    pub fn gather(&self, array: &[f32]) -> Vec<f32> {
        self.places().map(|place| array[place]).collect()
    }
}

/// Gives layouts of one shape as few axes as possible, but at least one. The axis `kept` is left as it is, and its new
/// number is returned.
pub fn merge_axes(layouts: &[Layout], kept: Option<usize>) -> (Vec<Layout>, usize) {
    // Each run of axes has its size, and its innermost axis.
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for (axis, &size) in layouts[0].shape.iter().enumerate().filter(|&(axis, &size)| size != 1 || kept == Some(axis)) {
        let continues = |outer: usize| {
            let is_kept = kept == Some(axis) || kept == Some(outer);
            !is_kept && layouts.iter().all(|it| it.strides[outer] == it.strides[axis] * size as isize)
        };
        match runs.last_mut() {
            Some(run) if continues(run.1) => *run = (run.0 * size, axis),
            _ => runs.push((size, axis)),
        }
    }
    let merge = |layout: &Layout| {
        let axes = runs.iter().map(|&(size, axis)| (size, layout.strides[axis]));
        Layout::new(layout.offset, axes.chain(runs.is_empty().then_some((1, 0))))
    };
    (layouts.iter().map(merge).collect(), runs.iter().position(|run| kept == Some(run.1)).unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reshape_is_a_view_only_where_strides_can_describe_it() {
        let image = Layout::dense(&[2, 6, 4, 5], &CHANNELS_LAST);
        for shape in [&[2, 6, 20][..], &[2, 2, 3, 1, 10, 2]] {
            assert!(image.reshaped(shape).unwrap().places().eq(image.places()), "{shape:?}");
        }
        assert_eq!(image.reshaped(&[2, 120]), None);
        assert_eq!(image.reshaped(&[12, 4, 5]), None);
    }

    #[test]
    fn slices_step_in_either_direction() {
        let slice = Layout::row_major(&[3, 4]).moved(&Move::Slice(vec![(2, -2), (1, 2)]), &[2, 2]).unwrap();
        assert_eq!(Vec::from_iter(slice.places()), [9, 11, 1, 3]);
    }
}
