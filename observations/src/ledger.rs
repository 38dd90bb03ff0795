//! Reads the ledger's files and refuses those that break its rules.

use crate::{Behaviour, Deviation, Evidence, Folder, LedgerError, layout::BEHAVIOURS};
use serde::Deserialize;
use std::{collections::BTreeMap, path::Path, sync::LazyLock};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LedgerFile {
    #[serde(rename = "format")]
    _format: u32,
    build: String,
    date: String,
    #[serde(default)]
    behaviour: Vec<Behaviour>,
    #[serde(default)]
    deviation: Vec<Deviation>,
}

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    behaviours: BTreeMap<String, Behaviour>,
    deviations: Vec<Deviation>,
}

impl Ledger {
    /// The ledger that this program was built with. It is parsed on first use, not at start-up.
    pub fn embedded() -> &'static Self {
        static LEDGER: LazyLock<Ledger> = LazyLock::new(|| {
            Ledger::of(&Folder::embedded()).unwrap_or_else(|error| panic!("embedded {error}"))
        });
        &LEDGER
    }

    /// Reads an observations folder, without what is built in.
    pub fn load(observations: &Path) -> Result<Self, LedgerError> {
        Self::of(&Folder::read(observations)?)
    }

    /// The behaviours, with the evidence of every accepted recording.
    pub fn of(folder: &Folder) -> Result<Self, LedgerError> {
        let mut ledger = Self::default();
        for (path, file) in folder.parse(BEHAVIOURS)? {
            ledger.add_file(file).map_err(|cause| LedgerError::at(path, cause))?;
        }
        for findings in folder.findings()? {
            let evidence = Evidence {
                grade: findings.grade.into(),
                build: findings.build,
                date: findings.date,
                source: findings.recording,
                probe: None,
            };
            for id in &findings.confirms {
                if let Some(behaviour) = ledger.behaviours.get_mut(id) {
                    behaviour.confirm(evidence.clone());
                }
            }
        }
        Ok(ledger)
    }

    pub fn get(&self, id: &str) -> Option<&Behaviour> {
        self.behaviours.get(id)
    }

    /// In the order of their ids.
    pub fn behaviours(&self) -> impl Iterator<Item = &Behaviour> {
        self.behaviours.values()
    }

    pub fn deviations(&self) -> &[Deviation] {
        &self.deviations
    }

    /// Why the fakes do not follow the recorded case `FILE#ID`, if they do not.
    pub fn deviation(&self, case: &str) -> Option<&Deviation> {
        self.deviations.iter().find(|deviation| deviation.cases.iter().any(|listed| listed == case))
    }

    fn add_file(&mut self, file: LedgerFile) -> Result<(), String> {
        for mut behaviour in file.behaviour {
            for evidence in &mut behaviour.evidence {
                if evidence.build.is_empty() {
                    evidence.build.clone_from(&file.build);
                }
                if evidence.date.is_empty() {
                    evidence.date.clone_from(&file.date);
                }
                if evidence.is_guess() != evidence.probe.is_some() {
                    return Err(format!(
                        "{}: a guess, and only a guess, names a `probe`",
                        behaviour.id
                    ));
                }
            }
            if behaviour.evidence.is_empty() {
                return Err(format!("{} has no evidence; grade it as a guess", behaviour.id));
            }
            if let Some(twin) = self.behaviours.insert(behaviour.id.clone(), behaviour) {
                return Err(format!("{} is declared twice", twin.id));
            }
        }
        self.deviations.extend(file.deviation);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grade;

    fn add(evidence: &str) -> Result<Ledger, String> {
        let head = "format = 1\nbuild = 'b'\ndate = '2027-01-04'\n[[behaviour]]\nid = 'a.b'\nsays = 'It is.'\ntests = []";
        let mut ledger = Ledger::default();
        let file = crate::folder::versioned(&format!("{head}\nevidence = [{evidence}]"))?;
        ledger.add_file(file).map(|()| ledger)
    }

    #[test]
    fn evidence_takes_the_build_of_its_file_and_the_best_grade_counts() {
        let ledger = add(
            "{ grade = 'tested', source = 't' }, { grade = 'source', source = 's', build = 'c' }",
        )
        .unwrap();
        let behaviour = ledger.get("a.b").unwrap();
        assert_eq!(behaviour.grade(), Grade::Tested);
        assert_eq!([&behaviour.evidence[0].build, &behaviour.evidence[1].build], ["b", "c"]);
    }

    #[test]
    fn a_guess_beside_better_evidence_counts_as_a_guess_even_once_confirmed() {
        let guess = "{ grade = 'guess', source = 'likely', probe = 'Ask.' }";
        let behaviour = |evidence: &str| add(evidence).unwrap().get("a.b").unwrap().clone();
        let live = behaviour("{ grade = 'live', source = 'r' }").evidence.remove(0);
        let mixed = format!("{guess}, {{ grade = 'tested', source = 't' }}");
        for (evidence, confirmed) in [(guess, Grade::Live), (&mixed, Grade::Guess)] {
            let mut behaviour = behaviour(evidence);
            assert_eq!(behaviour.grade(), Grade::Guess);
            behaviour.confirm(live.clone());
            assert_eq!(behaviour.grade(), confirmed);
        }
    }

    #[test]
    fn a_behaviour_needs_evidence_and_a_guess_needs_a_probe() {
        assert!(add("").unwrap_err().contains("no evidence"));
        assert!(add("{ grade = 'guess', source = 'likely' }").unwrap_err().contains("probe"));
    }
}
