#![no_main]

use control::scenario::Scenario;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(scenario) = text.parse::<Scenario>() {
        let printed = scenario.to_string();
        assert_eq!(printed.parse::<Scenario>().unwrap().to_string(), printed);
    }
});
