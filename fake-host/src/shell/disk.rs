//! The programs that look at files without reading them.

use super::{Ending, Run, Shell, Stop, measure::Description, options::Options};
use crate::machine::{Node, absolute};

const DISK_BYTES: u64 = 80 << 30;

/// As `df -h` prints a size: rounded up, with one decimal below ten.
fn human(bytes: u64) -> String {
    let power = bytes.max(1).ilog(1024).min(4);
    let (size, unit) =
        (bytes as f64 / 1024_f64.powi(power as i32), ["", "K", "M", "G", "T"][power as usize]);
    if power > 0 && size < 10.0 {
        format!("{:.1}{unit}", (size * 10.0).ceil() / 10.0)
    } else {
        format!("{}{unit}", size.ceil())
    }
}

impl Shell<'_> {
    /// All volumes are on the host's one disk.
    pub(super) fn df(&self, mut run: Run) -> Ending {
        let options = Options::parse(run.arguments, &["P|portability", "k", "h|human-readable"])?;
        let is_full = self.container.fake().files.mounts().any(|(_, volume)| volume.is_full());
        let free = if is_full { 0 } else { self.machine.setup.lock().free_disk() };
        let total = DISK_BYTES.max(free);
        let percent = format!("{}%", (u128::from(total - free) * 100).div_ceil(total.into()));
        let size =
            |bytes: u64| if options.has("h") { human(bytes) } else { (bytes >> 10).to_string() };
        let line = |[device, total, used, free, percent, mount]: [&str; 6]| {
            format!("{device:<14} {total:>11} {used:>9} {free:>9} {percent:>8} {mount}\n")
        };
        let mut table = line(match (options.has("h"), options.has("P")) {
            (true, _) => ["Filesystem", "Size", "Used", "Avail", "Use%", "Mounted on"],
            (_, true) => {
                ["Filesystem", "1024-blocks", "Used", "Available", "Capacity", "Mounted on"]
            }
            _ => ["Filesystem", "1K-blocks", "Used", "Available", "Use%", "Mounted on"],
        });
        let mounts = self.machine.mounts(self.container);
        let mounts: Vec<_> = mounts.iter().map(|mount| mount.destination.as_str()).collect();
        let every_mount = [&["/"], &mounts[..]].concat();
        for path in if options.operands.is_empty() { &every_mount } else { &options.operands } {
            self.node(path)
                .ok_or_else(|| Stop::Failed(1, format!("{path}: No such file or directory")))?;
            let path = absolute(self.folder, path) + "/";
            let mount = mounts.iter().find(|mount| path.starts_with(&format!("{mount}/")));
            let (device, mount) = mount.map_or(("overlay", "/"), |mount| ("/dev/vda1", mount));
            table +=
                &line([device, &size(total), &size(total - free), &size(free), &percent, mount]);
        }
        run.print(table).map(|()| 0)
    }

    pub(super) fn ls(&self, mut run: Run) -> Ending {
        let options = Options::parse(run.arguments, &["1", "a", "A", "l", "t"])?;
        let path = match options.operands[..] {
            [] => ".",
            [path] => path,
            _ => return Err(Stop::NotModelled("more than one path".into())),
        };
        let missing =
            || Stop::Failed(2, format!("cannot access '{path}': No such file or directory"));
        let mut entries = match self.node(path).ok_or_else(missing)? {
            Node::Folder(names) => {
                let dots = [".", ".."].map(String::from).into_iter().filter(|_| options.has("a"));
                let hidden_too = options.has("a") || options.has("A");
                let names = dots.chain(names).filter(|name| hidden_too || !name.starts_with('.'));
                names.map(|name| (absolute(self.folder, &format!("{path}/{name}")), name)).collect()
            }
            _ => vec![(absolute(self.folder, path), path.to_owned())],
        };
        let modified = |path: &str| self.machine.modified(self.container, path);
        if options.has("t") {
            entries.sort_by_cached_key(|(path, _)| std::cmp::Reverse(modified(path)));
        }
        for (path, name) in entries {
            if let Some(node) = options.has("l").then(|| self.node(&path)).flatten() {
                let Description { mode, size, .. } = Description::of(&node);
                run.print(format!(
                    "{mode} 1 root root {size:>8} {} ",
                    modified(&path).strftime("%b %e %H:%M")
                ))?;
            }
            run.print(name + "\n")?;
        }
        Ok(0)
    }

    pub(super) fn test(&self, run: Run) -> Ending {
        let words: Vec<_> = run.arguments.iter().map(String::as_str).collect();
        let words = words.strip_suffix(&["]"]).unwrap_or(&words);
        let negated = words.strip_prefix(&["!"]);
        let holds = match *negated.unwrap_or(words) {
            [] => false,
            [text] | ["-n", text] => !text.is_empty(),
            ["-z", text] => text.is_empty(),
            ["-e" | "-r", path] => self.node(path).is_some(),
            ["-d", path] => matches!(self.node(path), Some(Node::Folder(_))),
            ["-f", path] => matches!(self.node(path), Some(Node::File(_))),
            ["-p", path] => matches!(self.node(path), Some(Node::Pipe)),
            ["-s", path] => self.read(path).is_ok_and(|content| !content.is_empty()),
            [left, "=", right] => left == right,
            [left, "!=", right] => left != right,
            _ => return Err(Stop::NotModelled("this kind of test".into())),
        };
        Ok((holds == negated.is_some()).into())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn sizes_are_rounded_up_as_df_rounds_them() {
        assert_eq!([0, 1025, 500 << 20, 80 << 30].map(super::human), ["0", "1.1K", "500M", "80G"]);
    }
}
