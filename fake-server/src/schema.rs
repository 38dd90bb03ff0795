//! Response types that can describe themselves for the OpenAPI document.

use serde_json::{Value, json};

pub trait Schema {
    /// Set for the types that the document lists by name.
    const NAME: &'static str = "";

    fn schema() -> Value;
}

macro_rules! scalars {
    ($($($type:ty),+ => $schema:tt;)+) => {$($(
        impl Schema for $type {
            fn schema() -> Value {
                json!($schema)
            }
        }
    )+)+};
}

scalars! {
    bool => { "type": "boolean" };
    i32, u32, usize => { "type": "integer", "format": "int32" };
    i64, u64 => { "type": "integer", "format": "int64" };
    f64, crate::json::Double => { "type": "number", "format": "double" };
    String, &'static str => { "type": "string" };
    farm::settings::FarmType => { "oneOf": [{ "type": "integer" }, { "type": "string" }] };
}

/// A null is left out, and no property is required.
impl<T: Schema> Schema for Option<T> {
    fn schema() -> Value {
        T::schema()
    }
}

impl<T: Schema> Schema for Vec<T> {
    fn schema() -> Value {
        json!({ "type": "array", "items": T::schema() })
    }
}

pub fn object(fields: &[(&str, Value)]) -> Value {
    let camel_case = |name: &str| {
        let mut words = name.trim_start_matches("r#").split('_');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
    };
    let properties = fields.iter().map(|(name, schema)| (camel_case(name), schema.clone()));
    json!({ "type": "object", "properties": Value::Object(properties.collect()) })
}

/// Declares structs whose fields go on the wire in this order, in camel case.
macro_rules! shapes {
    ($($(#[$attribute:meta])* $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$attribute])*
        #[derive(Default, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $(pub $field: $type),*
        }

        impl $crate::schema::Schema for $name {
            const NAME: &'static str = stringify!($name);

            fn schema() -> serde_json::Value {
                use $crate::schema::{Schema, object};
                object(&[$((stringify!($field), <$type as Schema>::schema())),*])
            }
        }
    )*};
}

pub(crate) use shapes;
