//! Which service a new stub is for.

use crate::{ActiveStub, Container, Deployment, Error, PortRole, Service, Stub};
use std::sync::Arc;

impl Deployment {
    /// Fills in the stub's service, without changing anything.
    pub fn check_stub(&self, mut stub: Stub) -> Result<Stub, Error> {
        stub.check().map_err(Error::InvalidStub)?;
        let all = Service::ALL.into_iter().filter_map(|service| self.container(service));
        let serving = all.filter(|container| container.port(PortRole::Api).is_some());
        let mut allowed =
            serving.clone().filter(|it| stub.service.is_none_or(|s| s == it.service()));
        let has_the_route = |container: &&Arc<Container>| {
            container.routes().iter().any(|route| stub.matches(route.method, route.path))
        };
        let Some(container) = allowed.clone().find(has_the_route).or_else(|| allowed.next()) else {
            let names: Vec<_> = serving.map(|container| container.service().name()).collect();
            return Err(Error::InvalidStub(format!("service is one of {}", names.join(", "))));
        };
        stub.service = Some(container.service());
        stub.method = stub.method.map(|method| method.to_ascii_uppercase());
        Ok(stub)
    }

    pub fn add_stub(&self, stub: Stub) -> Result<ActiveStub, Error> {
        let active = self.shared.stubs.add(self.check_stub(stub)?)?;
        tracing::info!("{:<8} | {}", "stub", self.shared.secrets.mask(&active.stub.path));
        Ok(active)
    }
}
