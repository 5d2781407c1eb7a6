//! What release 1.0 does, which every later release must do too. A failure here is a broken promise: mend the code.

mod caller;
mod recordings;
