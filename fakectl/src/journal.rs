//! `fakectl calls`, `verify` and `chat`.

use crate::{
    cli::journal::{CallsArgs, FilterArgs, VerifyArgs},
    failure::Failure,
    output::Output,
};
use control::{
    Client, stdio,
    views::{Calls, Chat, Scalar, Verify},
};
use runtime::{Call, CallFilter, Error, Expected, Outcome, http::Method};
use std::collections::BTreeMap;

/// Selects the calls, and is content with any number of them.
fn selection(args: FilterArgs) -> Result<Verify, Error> {
    let FilterArgs { service, method, path, status, after, .. } = args;
    let body_json = args.body_json.as_deref().map(serde_json::from_str).transpose();
    let succeeded = args.succeeded.then_some(Outcome::Succeeded);
    Ok(Verify {
        filter: CallFilter { service, method, path, status, after },
        query: pairs("--query", &args.query)?,
        headers: pairs("--header", &args.header)?,
        body_json: match body_json {
            Ok(Some(serde_json::Value::Null)) => Err("must name some fields, and is null".into()),
            read => read.map_err(|error| format!("is not JSON: {error}")),
        }
        .map_err(|cause| Error::Usage(format!("--body-json {cause}")))?,
        outcome: succeeded.or(args.refused.then_some(Outcome::Refused)),
        key: args.key,
        at_least: Some(0),
        ..Verify::default()
    })
}

fn pairs(flag: &str, given: &[String]) -> Result<BTreeMap<String, Scalar>, Error> {
    let mut pairs = BTreeMap::new();
    for pair in given {
        let (name, value) =
            pair.split_once('=').ok_or_else(|| Error::Usage(format!("{flag} takes NAME=VALUE")))?;
        if pairs.insert(name.into(), Scalar(value.into())).is_some() {
            return Err(Error::Usage(format!("{flag} gives the same name twice")));
        }
    }
    Ok(pairs)
}

fn line(call: &Call) -> String {
    format!("{:<50} {}\n", call.to_string(), call.behaviours.join(" "))
}

/// Each line has a mark, so that no body can pass for a call.
fn with_contents(call: &Call) -> String {
    let marked = |mark: char, text: &str| -> String {
        text.lines().map(|line| format!("      {mark} {line}\n")).collect()
    };
    let headers = call.request.headers.iter().map(|(name, value)| format!("{name}: {value}\n"));
    let sent = marked('>', &(headers.collect::<String>() + &call.request.body));
    format!("{call} in {} ms\n{sent}{}", call.took_ms, marked('<', &call.response.body))
}

pub async fn calls(client: &Client, args: CallsArgs, output: Output) -> Result<(), Failure> {
    if args.clear {
        let Calls { calls, .. } = client.call(Method::DELETE, "/calls", Default::default()).await?;
        output.show(&calls, |_| "the journal is empty".into());
        return Ok(());
    }
    let selection = selection(args.filter)?;
    let describe = if args.contents { with_contents } else { line };
    if args.follow {
        return follow(client, selection, describe, output).await;
    }
    let Calls { calls, dropped, .. } = client.post("/calls/verify", &selection).await?;
    if dropped > 0 {
        stdio::eprint(format!("note: the journal is full and dropped {dropped} older calls"));
    }
    if args.count {
        output.show(&calls.len(), usize::to_string)
    } else {
        output.show(&calls, |calls| calls.iter().map(describe).collect())
    };
    Ok(())
}

/// Ends when nobody reads the output any more.
async fn follow(
    client: &Client,
    mut selection: Verify,
    describe: fn(&Call) -> String,
    output: Output,
) -> Result<(), Failure> {
    // The wait knows only the filter, so the calls that end it may not be among those wanted.
    let mut awaited = selection.filter.after;
    loop {
        let Calls { calls, .. } = client.post("/calls/verify", &selection).await?;
        if !calls.iter().all(|call| output.show(call, describe)) {
            return Ok(());
        }
        selection.filter.after = calls.last().map_or(awaited, |call| call.seq.max(awaited));
        let Calls { calls, .. } = client.get("/calls/next", &selection.filter).await?;
        awaited = calls.last().map_or(selection.filter.after, |call| call.seq);
    }
}

pub async fn verify(client: &Client, args: VerifyArgs, output: Output) -> Result<(), Failure> {
    let VerifyArgs { filter, times, at_least, at_most, within } = args;
    let (at_least, at_most) = (times.or(at_least), times.or(at_most));
    let verify = Verify { at_least, at_most, within, ..selection(filter)? };
    let expected = verify.clone().expected()?;
    let Calls { calls, .. } =
        client.waiting(expected.within).post("/calls/verify", &verify).await?;
    // Only the stack knows the secrets that a matcher may hold, so none is repeated here.
    let expected = Expected { matchers: Default::default(), ..expected };
    output.show(&calls, |calls| format!("as expected: {expected} (found {})", calls.len()));
    Ok(())
}

pub async fn chat(client: &Client, output: Output) -> Result<(), Failure> {
    let Chat { chat } = client.get("/chat", &()).await?;
    output.show(&chat, |chat| chat.iter().map(|line| format!("{line}\n")).collect());
    Ok(())
}
