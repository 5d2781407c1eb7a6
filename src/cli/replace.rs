//! Writing a file so that it has its old contents or all of the new ones, whatever happens.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// The file need not exist. If it does it keeps its owner and permissions, and a link to it stays a link.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::other("it is not an ordinary file that may be changed"));
    }
    let replaced = temporary_in(path.parent().unwrap_or(&path)).and_then(|mut new| {
        if let Some(old) = &old {
            inherit(new.as_file(), old)?;
        }
        let mut buffered = BufWriter::new(new.as_file_mut());
        write(&mut buffered)?;
        buffered.into_inner()?.sync_all()?;
        new.persist(&path).map(drop).map_err(|failure| failure.error)
    });
    #[cfg(unix)]
    super::ending::change(|ends| ends.temporary = None);
    replaced
}

/// Made as any new file is, since the usual temporary file can be read by its owner alone.
fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder, create)
}

/// The file is removed even if the process ends abruptly.
#[cfg(unix)]
fn create(path: &Path) -> io::Result<File> {
    let name = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
    super::signals::catch();
    super::ending::change(|ends| File::create_new(path).inspect(|_| ends.temporary = Some(name)))
}

#[cfg(not(unix))]
fn create(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

fn inherit(new: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away. Anyone else keeps at least its group, if they are in it.
        let _ = fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid())));
    }
    new.set_permissions(old.permissions())
}
