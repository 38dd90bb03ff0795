//! `fakectl stub`.

use crate::{
    cli::{StubArgs, StubCommand},
    failure::Failure,
    output::Output,
};
use control::{Client, views::Stubs};
use runtime::{ActiveStub, Error, Stub};

fn read(args: StubArgs) -> Result<Stub, Error> {
    let StubArgs { service, method, path, status, header, body, merge, times } = args;
    let mut stub = Stub::path(path);
    (stub.service, stub.method, stub.status) = (service, method, status);
    (stub.body, stub.times) = (body, times);
    let stub = header.iter().try_fold(stub, |stub, header| stub.header_text(header))?;
    merge.iter().try_fold(stub, |stub, patch| stub.merge_text(patch))
}

pub async fn run(command: StubCommand, client: &Client, output: Output) -> Result<(), Failure> {
    match command {
        StubCommand::Add(args) => {
            output.show(&client.post("/stubs", &read(*args)?).await?, ActiveStub::to_string)
        }
        StubCommand::List => {
            let Stubs { stubs } = client.get("/stubs", &()).await?;
            output.show(&stubs, |stubs| stubs.iter().map(|stub| format!("{stub}\n")).collect())
        }
        StubCommand::Remove { id } => {
            output.show(&client.remove_stub(id).await?, |_| format!("removed stub {id}"))
        }
        StubCommand::Clear => {
            let Stubs { stubs } = client.clear_stubs().await?;
            output.show(&stubs, |stubs| format!("stubs removed: {}", stubs.len()))
        }
    };
    Ok(())
}
