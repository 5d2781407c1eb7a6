//! The `gridlang` process as the operating system sees it.
//!
//! These have a test binary of their own because a child's peak memory starts at its parent's.

#![cfg(unix)]

mod files;
#[cfg(target_os = "linux")]
mod memory;
mod signals;
mod support;
mod waiting;
