//! The programs that make and remove files and folders.

use super::{Ending, Run, Shell, Stop, options::Options};
use crate::machine::{Denied, Node, absolute};
use bytes::Bytes;
use runtime::cite;

const MISSING: &str = "No such file or directory";

impl Denied {
    /// `attempt` is what the program says before the system's words.
    pub(super) fn into_stop(self, code: i32, attempt: &str) -> Stop {
        match self {
            Self::System(cause) => Stop::Failed(code, format!("{attempt}: {cause}")),
            Self::NotModelled(what) => Stop::NotModelled(what),
        }
    }
}

fn system(cause: &str) -> Denied {
    Denied::System(cause.into())
}

pub(super) fn missing_operand(program: &str) -> Stop {
    Stop::Failed(1, format!("missing operand\nTry '{program} --help' for more information."))
}

impl Shell<'_> {
    /// The system's words for a path at which there is nothing.
    pub(super) fn why_missing(&self, path: &str) -> &'static str {
        let above = self.machine.file_above(self.container, &absolute(self.folder, path));
        above.map_or(MISSING, |_| "Not a directory")
    }

    pub(super) fn rm(&self, run: Run) -> Ending {
        let options = Options::parse(run.arguments, &["f|force", "r|R|recursive"])?;
        if options.operands.is_empty() && !options.has("f") {
            return Err(missing_operand("rm"));
        }
        let mut code = 0;
        for path in &options.operands {
            if let Err(stop) = self.remove(path, options.has("r"), options.has("f")) {
                code = self.complain("rm", stop, run.output);
            }
        }
        Ok(code)
    }

    fn remove(&self, path: &str, recursive: bool, force: bool) -> Result<(), Stop> {
        let (whole, last) =
            (absolute(self.folder, path), path.trim_end_matches('/').rsplit('/').next());
        let removed = match self.node(path) {
            None if force => Ok(()),
            None => Err(system(self.why_missing(path))),
            Some(Node::Folder(_)) if !recursive => Err(system("Is a directory")),
            Some(_) if matches!(last, Some("." | "..")) => {
                let complaint =
                    format!("refusing to remove '.' or '..' directory: skipping '{path}'");
                return Err(Stop::Failed(1, complaint));
            }
            Some(_) => self.machine.delete(self.container, &whole),
        };
        removed.map_err(|denied| denied.into_stop(1, &format!("cannot remove '{path}'")))
    }

    pub(super) fn touch(&self, run: Run) -> Ending {
        let options = Options::parse(run.arguments, &[])?;
        if options.operands.is_empty() {
            let complaint = "missing file operand\nTry 'touch --help' for more information.";
            return Err(Stop::Failed(1, complaint.into()));
        }
        let mut code = 0;
        // What is there already keeps its date: to write a save again would count as a restore.
        for path in options.operands.iter().filter(|path| self.node(path).is_none()) {
            if let Err(denied) = self.make_file(path) {
                let stop = denied.into_stop(1, &format!("cannot touch '{path}'"));
                code = self.complain("touch", stop, run.output);
            }
        }
        Ok(code)
    }

    fn make_file(&self, path: &str) -> Result<(), Denied> {
        let whole = absolute(self.folder, path);
        let has_parent = matches!(self.node(&absolute(&whole, "..")), Some(Node::Folder(_)));
        if path.is_empty() || !has_parent {
            return Err(system(self.why_missing(path)));
        }
        self.machine.journal("WRITE", &whole, 200, cite!("host.exec-commands"));
        self.machine.place(self.container, &[(whole, Some(Bytes::new()))])
    }

    pub(super) fn mkdir(&self, run: Run) -> Ending {
        let options = Options::parse(run.arguments, &["p|parents"])?;
        if options.operands.is_empty() {
            return Err(missing_operand("mkdir"));
        }
        let mut code = 0;
        for path in &options.operands {
            if let Err(stop) = self.make_folder(path, options.has("p")) {
                code = self.complain("mkdir", stop, run.output);
            }
        }
        Ok(code)
    }

    fn make_folder(&self, path: &str, with_parents: bool) -> Result<(), Stop> {
        let whole = absolute(self.folder, path);
        let mut steps = path.match_indices('/').map(|(end, _)| &path[..end]);
        let file_above = steps.find(|it| matches!(self.node(it), Some(Node::File(_) | Node::Pipe)));
        let has_parent = self.node(&absolute(&whole, "..")).is_some();
        let (named, made) = match (self.node(path), file_above) {
            (Some(Node::Folder(_)), _) if with_parents => return Ok(()),
            (Some(_), _) => (path, Err(system("File exists"))),
            (None, Some(file)) => {
                (if with_parents { file } else { path }, Err(system("Not a directory")))
            }
            _ if path.is_empty() || !(with_parents || has_parent) => (path, Err(system(MISSING))),
            _ => {
                self.machine.journal("WRITE", &whole, 200, cite!("host.exec-commands"));
                (path, self.machine.place(self.container, &[(whole, None)]))
            }
        };
        made.map_err(|denied| denied.into_stop(1, &format!("cannot create directory '{named}'")))
    }
}
