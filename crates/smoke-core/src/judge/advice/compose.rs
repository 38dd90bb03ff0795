//! Commands for the compose project that made a container.

use super::{inspected, is_service, word};
use crate::escape::shell;
use crate::gather::Container;
use crate::text::{Text, text};

/// Compose finds these by itself, each with its `.override` file.
const USUAL_FILES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];

pub(super) struct Project<'a> {
    container: &'a Container,
    name: &'a str,
    folder: &'a str,
}

impl<'a> Project<'a> {
    pub fn of(container: &'a Container) -> Option<Self> {
        let folder = container.working_folder.as_deref();
        let folder = folder.filter(|it| it.starts_with('/') || is_on_windows(container))?;
        Some(Self { container, name: container.project.as_deref()?, folder })
    }

    pub fn enter(&self) -> Text {
        let asked = inspected(self.container, &label("project.working_dir"));
        if is_on_windows(self.container) {
            return self.enter_in_powershell();
        }
        // The user's name is masked. A pattern stands for it, whoever pastes the command.
        let in_a_home = ["/home/", "/Users/"].into_iter().find_map(|homes| {
            let (_user, rest) = self.folder.strip_prefix(homes)?.split_once('/')?;
            Some(Text::unless_masked(rest, format!("{homes}*/{}", shell(rest)), asked.clone()))
        });
        let in_roots = self
            .folder
            .strip_prefix("/root/")
            .map(|rest| Text::unless_masked(rest, shell(self.folder), asked.clone()));
        text!("cd {folder}", folder = word(self.folder, in_a_home.or(in_roots).unwrap_or(asked)))
    }

    fn enter_in_powershell(&self) -> Text {
        // PowerShell also takes typographic quotes for quotes.
        let quoted = |path: &str| {
            format!("'{}'", path.replace('\'', "''").replace(['‘', '’', '‚', '‛'], "?"))
        };
        let asked = text!(
            "(docker inspect {name} | ConvertFrom-Json).Config.Labels.'com.docker.compose.project.working_dir'",
            name = super::name_of(self.container)
        );
        let rest = self.folder.split_once(r"\Users\").and_then(|it| it.1.split_once('\\'));
        let otherwise = match rest {
            Some((_user, rest)) => Text::unless_masked(rest, quoted(&format!(r"~\{rest}")), asked),
            None => asked,
        };
        let folder = Text::unless_masked(self.folder, quoted(self.folder), otherwise);
        text!("cd {folder} -ErrorAction Stop", folder)
    }

    /// `docker compose WORDS`, with the service of `container` in place of upstream's.
    pub fn command(&self, words: &[&str], container: Option<&Container>) -> Text {
        let mut all: Vec<Text> = vec!["docker compose".into()];
        if self.folder.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase() != self.name {
            all.extend([
                "-p".into(),
                word(self.name, inspected(self.container, &label("project"))),
            ]);
        }
        all.extend(self.files());
        for usual in words {
            let service = container.and_then(|it| Some((it, it.service.as_deref()?)));
            all.push(match service.filter(|(_, name)| is_service(usual) && name != usual) {
                Some((container, name)) => word(name, inspected(container, &label("service"))),
                None => Text::own(usual),
            });
        }
        Text::join(all, " ")
    }

    /// Without them, `up` would make the containers anew from other files.
    fn files(&self) -> Vec<Text> {
        let in_folder = |file: &'a String| {
            let rest = file.strip_prefix(self.folder).and_then(|it| it.strip_prefix(['/', '\\']));
            rest.unwrap_or(file)
        };
        let files = self.container.compose_files.iter().map(in_folder);
        if files.clone().all(|file| USUAL_FILES.contains(&&*file.replace(".override.", "."))) {
            return Vec::new();
        }
        let flag = |(index, file)| {
            let field = format!("index (split ({}) \",\") {index}", label("project.config_files"));
            text!("-f {file}", file = word(file, inspected(self.container, &field)))
        };
        files.enumerate().map(flag).collect()
    }
}

/// What joins two commands. Windows PowerShell has no `&&`.
pub(super) fn and(container: &Container) -> &'static str {
    if is_on_windows(container) { "; " } else { " && " }
}

fn is_on_windows(container: &Container) -> bool {
    container.working_folder.as_ref().is_some_and(|folder| folder.get(1..3) == Some(r":\"))
}

fn label(name: &str) -> String {
    format!("index .Config.Labels \"com.docker.compose.{name}\"")
}
