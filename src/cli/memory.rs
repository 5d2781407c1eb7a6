//! How much memory a run may take when the user does not say.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Three quarters of what the machine, the container or the process's own limit allows.
///
/// Where none is known, as on Windows, the system refuses an allocation that it cannot honour, and that is reported.
pub fn safe_share() -> usize {
    [physical(), container(), address_space()].into_iter().flatten().min().map_or(usize::MAX, |bytes| bytes / 4 * 3)
}

#[cfg(unix)]
fn physical() -> Option<usize> {
    // SAFETY: `sysconf` only reports a setting of the system.
    let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    usize::try_from(pages).ok()?.checked_mul(usize::try_from(size).ok()?)
}

#[cfg(not(unix))]
fn physical() -> Option<usize> {
    None
}

/// Judges limit memory this way, as `ulimit -v` does.
#[cfg(all(unix, not(target_os = "openbsd")))]
fn address_space() -> Option<usize> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: `getrlimit` only writes to the structure that it is given.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) };
    usize::try_from(limit.rlim_cur).ok()
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn address_space() -> Option<usize> {
    None
}

/// The least limit of this process's control group and those above it, in either version of that interface.
fn container() -> Option<usize> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let groups = read_small(Path::new("/proc/self/cgroup"))?;
    let find = |controller: &str| groups.lines().find_map(|line| Some(line.split_once(controller)?.1));
    let (root, group, file) = match find(":memory:/") {
        Some(group) => ("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"),
        None => ("/sys/fs/cgroup", find("0::/")?, "memory.max"),
    };
    let limit = |group: &Path| read_small(&Path::new(root).join(group).join(file))?.trim().parse().ok();
    Path::new(group).ancestors().filter_map(limit).min()
}

/// Every run pays for this, so it takes one read where `read_to_string` would make several calls.
fn read_small(path: &Path) -> Option<String> {
    let mut bytes = [0; 2048];
    let length = File::open(path).ok()?.read(&mut bytes).ok()?;
    Some(str::from_utf8(&bytes[..length]).ok()?.to_owned())
}
