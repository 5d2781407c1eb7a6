//! A file that is replaced stays whose it was.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

use crate::support::Folder;

#[test]
fn a_rewritten_file_keeps_its_owner_group_and_permissions() {
    let folder = Folder::new().with("p.grid", "print   1").with("out.html", "");
    for (name, arguments) in [("p.grid", &["fmt", "p.grid"][..]), ("out.html", &["trace", "p.grid", "-o", "out.html"])]
    {
        let path = folder.path(name);
        // Only root can give the file away. For anyone else it stays theirs.
        let _ = chown(&path, Some(1234), Some(5678));
        fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
        let old = fs::metadata(&path).unwrap();
        folder.start(arguments).end().assert_says(0, "");
        let new = fs::metadata(&path).unwrap();
        assert_ne!(new.len(), old.len());
        assert_eq!((new.uid(), new.gid(), new.mode()), (old.uid(), old.gid(), old.mode()));
    }
}
