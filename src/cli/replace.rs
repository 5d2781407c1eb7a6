//! Writing a file so that it has its old contents or all of the new ones, whatever happens.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The file need not exist. If it does it keeps its permissions, and a link to it stays a link.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::other("it is not an ordinary file that may be changed"));
    }
    // Made as any new file is, since the usual temporary file can be read by its owner alone.
    let mut new =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |path| fs::File::create_new(path))?;
    let mut buffered = BufWriter::new(new.as_file_mut());
    write(&mut buffered)?;
    let file = buffered.into_inner()?;
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
    file.sync_all()?;
    new.persist(&path).map(drop).map_err(|failure| failure.error)
}
