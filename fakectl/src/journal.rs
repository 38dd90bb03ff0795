//! `fakectl calls` and `fakectl verify`.

use crate::{cli::FilterArgs, failure::Failure, output::Output};
use control::{
    Client, stdio,
    views::{Calls, Verify},
};
use runtime::{Call, CallFilter};

impl From<FilterArgs> for CallFilter {
    fn from(FilterArgs { service, method, path, status, after }: FilterArgs) -> Self {
        Self { service, method, path, status, after }
    }
}

fn line(call: &Call) -> String {
    format!("{:<50} {}\n", call.to_string(), call.behaviours.join(" "))
}

pub async fn list(
    client: &Client,
    filter: CallFilter,
    count: bool,
    output: Output,
) -> Result<(), Failure> {
    let Calls { calls, dropped } = client.get("/calls", &filter).await?;
    if dropped > 0 {
        stdio::eprint(format!("note: the journal is full and dropped {dropped} older calls"));
    }
    if count {
        output.show(&calls.len(), usize::to_string)
    } else {
        output.show(&calls, |calls| calls.iter().map(line).collect())
    };
    Ok(())
}

/// Ends when nobody reads the output any more.
pub async fn follow(
    client: &Client,
    mut filter: CallFilter,
    output: Output,
) -> Result<(), Failure> {
    loop {
        let Calls { calls, .. } = client.get("/calls/next", &filter).await?;
        for call in calls {
            filter.after = call.seq;
            if !output.show(&call, line) {
                return Ok(());
            }
        }
    }
}

pub async fn verify(client: &Client, verify: Verify, output: Output) -> Result<(), Failure> {
    let expected = verify.clone().expected()?;
    let Calls { calls, .. } =
        client.waiting(expected.within).post("/calls/verify", &verify).await?;
    output.show(&calls, |calls| format!("as expected: {expected} (found {})", calls.len()));
    Ok(())
}
