//! Which fast paths the reader may take. They change no result, and the tests hold them to that.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcuts {
    /// Any path but the careful one.
    pub fast_paths: bool,
    /// Instructions that only some processors have.
    pub vectors: bool,
}

impl Shortcuts {
    pub const ALL: Self = Self { fast_paths: true, vectors: true };
}
