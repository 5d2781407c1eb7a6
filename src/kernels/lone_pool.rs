//! The pool of a build without `host`: the caller does every task alone.

pub struct Pool;

impl Pool {
    pub fn new(_helpers: usize) -> Self {
        Self
    }

    pub fn processors() -> usize {
        1
    }

    pub fn threads(&self) -> usize {
        1
    }

    pub fn share(&self, _helpers: usize, task: &(dyn Fn(usize) + Sync)) {
        task(0);
    }
}
