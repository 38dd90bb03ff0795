//! The words after `stub add` in a scenario, which are those of `fakectl stub add`.

use runtime::{Error, Stub};

const FLAGS: &str = "--service, --method, --path, --status, --header, --body, --merge and --times";

pub(super) fn read(words: &[&str]) -> Result<Stub, Error> {
    let mut stub = Stub::default();
    let mut words = words.iter().copied();
    while let Some(word) = words.next() {
        let (flag, joined) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        let value = joined.or_else(|| words.next());
        let value = value.ok_or_else(|| Error::InvalidStub(format!("{flag} needs a value")))?;
        let no_number = |_| Error::InvalidStub(format!("{flag} cannot be {value:?}"));
        match flag.to_ascii_lowercase().as_str() {
            "--service" | "--only" => stub.service = Some(value.parse()?),
            "--method" => stub.method = Some(value.into()),
            "--path" => stub.path = value.into(),
            "--status" => stub.status = Some(value.parse().map_err(no_number)?),
            "--header" => stub = stub.header_text(value)?,
            "--body" => stub.body = Some(value.into()),
            "--merge" => stub = stub.merge_text(value)?,
            "--times" => stub.times = Some(value.parse().map_err(no_number)?),
            _ => return Err(Error::InvalidStub(format!("its flags are {FLAGS}, not {flag:?}"))),
        }
    }
    Ok(stub)
}

/// Each flag with its value.
pub(super) fn flags(stub: &Stub) -> impl Iterator<Item = (&'static str, String)> {
    let Stub { service, method, path, status, headers, body, merge, times, .. } = stub;
    let given = [
        ("--service", service.map(|service| service.to_string())),
        ("--method", method.clone()),
        ("--path", Some(path.clone())),
        ("--status", status.map(|status| status.to_string())),
        ("--body", body.clone()),
        ("--merge", merge.as_ref().map(ToString::to_string)),
        ("--times", times.map(|times| times.to_string())),
    ];
    let headers = headers.iter().map(|(name, value)| ("--header", format!("{name}={value}")));
    given.into_iter().filter_map(|(flag, value)| Some((flag, value?))).chain(headers)
}
