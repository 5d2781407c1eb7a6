//! How much memory a run may take when the user does not say.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

/// Three quarters of what the machine, the container or the process's own limit allows.
///
/// Where none is known, as on Windows, the system refuses an allocation that it cannot honour, and that is reported.
pub fn safe_share() -> usize {
    static LEAST: LazyLock<Option<usize>> =
        LazyLock::new(|| [physical(), container(), address_space()].into_iter().flatten().min());
    LEAST.map_or(usize::MAX, |bytes| bytes / 4 * 3)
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

fn container() -> Option<usize> {
    if cfg!(target_os = "linux") {
        least_limit(Path::new("/proc/self/cgroup"), Path::new("/sys/fs/cgroup"))
    } else {
        None
    }
}

/// The least limit of the control group that `list` names and of those above it, in either version of that interface.
fn least_limit(list: &Path, root: &Path) -> Option<usize> {
    let list = fs::read(list).ok()?;
    let list = String::from_utf8_lossy(&list);
    let group_of = |controller: &str| {
        list.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|listed| listed == controller).then_some(group)
        })
    };
    let (root, group, file) = match group_of("memory") {
        Some(group) => (root.join("memory"), group, "memory.limit_in_bytes"),
        None => (root.to_owned(), group_of("")?, "memory.max"),
    };
    let limit = |group: &Path| fs::read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
    Path::new(group).ancestors().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_group_is_found_at_the_end_of_a_long_list() {
        let others: String = (2..14).map(|id| format!("{id}:other{id}:/{}\n", "pod/".repeat(100))).collect();
        for (line, files) in [
            ("1:memory:/a/b", ["memory/a/memory.limit_in_bytes", "memory/a/b/memory.limit_in_bytes"]),
            ("1:cpu,memory,io:/a/b", ["memory/a/memory.limit_in_bytes", "memory/a/b/memory.limit_in_bytes"]),
            ("0::/a/b", ["a/memory.max", "a/b/memory.max"]),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path();
            fs::create_dir_all(root.join(files[1]).parent().unwrap()).unwrap();
            fs::write(root.join(files[0]), "1000\n").unwrap();
            fs::write(root.join(files[1]), "max\n").unwrap();
            fs::write(root.join("list"), format!("{others}{line}\n")).unwrap();
            assert_eq!(least_limit(&root.join("list"), root), Some(1000));
        }
    }
}
