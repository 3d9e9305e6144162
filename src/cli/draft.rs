//! A file that gets its name only once it is whole, so that a failure leaves any old one as it was.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::TempPath;

pub(super) struct Draft {
    pub file: File,
    path: PathBuf,
    /// `None` for a pipe or a device, which is written directly.
    draft_path: Option<TempPath>,
    is_replacing: bool,
}

impl Draft {
    /// Without `force`, it refuses a file that has anything in it.
    pub fn begin(path: &Path, force: bool) -> anyhow::Result<Draft> {
        ensure!(
            force || !has_contents(path),
            "{path:?} exists. Choose another name, or give --force to replace it"
        );
        Draft::open(path).with_context(|| format!("cannot write {path:?}"))
    }

    fn open(path: &Path) -> anyhow::Result<Draft> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Draft {
                file: File::create(path)?,
                path: path.into(),
                draft_path: None,
                is_replacing: false,
            });
        }
        // A link stays, and its target is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().context("it is no file's name")?;
        let draft = tempfile::Builder::new()
            .suffix(".partial")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, draft_path) = draft.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Draft {
            file,
            draft_path: Some(draft_path),
            is_replacing: has_contents(&path),
            path,
        })
    }

    pub fn is_replacing(&self) -> bool {
        self.is_replacing
    }

    pub fn finish(self) -> anyhow::Result<()> {
        let (path, Some(draft_path)) = (self.path, self.draft_path) else {
            return Ok(());
        };
        ensure!(
            self.is_replacing || !has_contents(&path),
            "{path:?} has been written by something else meanwhile"
        );
        let cannot_write = || format!("cannot write {path:?}");
        self.file.sync_all().with_context(cannot_write)?;
        draft_path.persist(&path).with_context(cannot_write)
    }
}

fn has_contents(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0)
}
