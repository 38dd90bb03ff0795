#![no_main]

#[allow(dead_code)]
#[path = "../../../fake-server/src/json.rs"]
mod json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(object) = json::Object::parse(text) else { return };
    for name in object.0.keys() {
        drop((
            object.text(name),
            object.number::<i32>(name),
            object.flag(name),
            object.object(name),
        ));
    }
    assert!(json::Object::parse(str::from_utf8(&json::to_bytes(&object.0)).unwrap()).is_ok());
});
