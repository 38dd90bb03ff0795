//! Settings of the switches that hold lists of rules.

use crate::{
    Container, Deployment, Error, Setting,
    switch::{self, Declaration, Holds},
};
use std::{sync::Arc, time::Duration};

impl Deployment {
    /// Changes no container unless all have room.
    pub(crate) fn add_rules<'a>(
        &self,
        containers: impl Iterator<Item = &'a Arc<Container>>,
        switch: &'static Declaration,
        added: &switch::Value,
        lasting: Option<Duration>,
    ) -> Result<(), Error> {
        let longer =
            |it: &'a Arc<Container>| Ok((it, it.rules_with(switch, added, lasting.is_none())?));
        for (container, list) in containers.map(longer).collect::<Result<Vec<_>, Error>>()? {
            container.flip(switch, &list);
            let Some(duration) = lasting else { continue };
            let (wait, container, added) =
                (self.shared.clock.sleep(duration), container.clone(), added.clone());
            self.expiries.lock().spawn(async move {
                wait.await;
                for rule in added.rules() {
                    rule.expire();
                    container.drop_rule(switch, rule);
                }
            });
        }
        Ok(())
    }

    /// Makes `list` the switch's whole list of rules, in every service.
    pub fn put_rules(&self, name: &str, list: &str) -> Result<&'static Declaration, Error> {
        let (switch, list) = self.check(&Setting::new(name, list))?;
        if switch.holds != Holds::Rules {
            return Err(Error::Usage(format!("{} holds one value, and no rules", switch.name)));
        }
        self.holders(switch).for_each(|container| container.adopt_rules(switch, &list));
        Ok(switch)
    }
}
