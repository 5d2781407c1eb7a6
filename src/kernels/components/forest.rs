//! Union-find in which a set's root is its smallest member, so that every parent comes before its children.

use bytemuck::Zeroable;

use crate::budget::{Buffer, Exhausted};

/// A run's number: 32 bits wherever they are enough, for the sake of the cache.
pub trait Id: Copy + Ord + Zeroable {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

impl Id for u32 {
    #[inline(always)]
    fn new(index: usize) -> Self {
        index as Self
    }

    #[inline(always)]
    fn index(self) -> usize {
        self as usize
    }
}

impl Id for usize {
    fn new(index: usize) -> Self {
        index
    }

    fn index(self) -> usize {
        self
    }
}

/// Each member is its own set.
pub fn singletons<T: Id>(members: usize) -> Result<Buffer<T>, Exhausted> {
    Buffer::collect((0..members).map(T::new))
}

#[inline(always)]
fn find<T: Id>(parents: &mut [T], member: T) -> T {
    // Most members are within two steps of their root, and taking both regardless spares a mispredicted branch.
    let mut root = parents[parents[member.index()].index()];
    while parents[root.index()] != root {
        let grandparent = parents[parents[root.index()].index()];
        parents[root.index()] = grandparent;
        root = grandparent;
    }
    parents[member.index()] = root;
    root
}

/// Whether the two were in different sets.
#[inline(always)]
pub fn unite<T: Id>(parents: &mut [T], one: T, other: T) -> bool {
    let (one, other) = (find(parents, one), find(parents, other));
    parents[one.max(other).index()] = one.min(other);
    one != other
}
