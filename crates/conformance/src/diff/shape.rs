//! What the fake's answers have in common, over all the states in which it was asked.

use std::collections::{BTreeMap, BTreeSet};

use observations::conformance::JsonType;
use serde_json::Value;

#[derive(Debug, Default)]
pub struct Shape {
    pub types: BTreeSet<JsonType>,
    /// Each value that is neither list nor object, the usual one first.
    pub values: Vec<Value>,
    pub items: Option<Box<Shape>>,
    pub fields: BTreeMap<String, Shape>,
    /// Each order of fields that was seen.
    pub orders: Vec<Vec<String>>,
    example: Option<Value>,
}

pub fn type_of(value: &Value) -> JsonType {
    match value {
        Value::Null => JsonType::Null,
        Value::Bool(_) => JsonType::Boolean,
        Value::Number(number) if number.is_f64() => JsonType::Number,
        Value::Number(_) => JsonType::Integer,
        Value::String(_) => JsonType::String,
        Value::Array(_) => JsonType::Array,
        Value::Object(_) => JsonType::Object,
    }
}

impl Shape {
    pub fn learn(&mut self, value: &Value) {
        self.types.insert(type_of(value));
        self.example.get_or_insert_with(|| value.clone());
        match value {
            Value::Array(items) => {
                let shape = self.items.get_or_insert_default();
                for item in items.iter() {
                    shape.learn(item);
                }
            }
            Value::Object(fields) => {
                for (name, value) in fields {
                    self.fields.entry(name.clone()).or_default().learn(value);
                }
                let order = fields.keys().cloned().collect();
                if !self.orders.contains(&order) {
                    self.orders.push(order);
                }
            }
            _ if self.values.contains(value) => {}
            _ => self.values.push(value.clone()),
        }
    }

    pub fn example(&self) -> Value {
        self.example.clone().unwrap_or_default()
    }

    pub fn always_has(&self, name: &str) -> bool {
        self.orders.iter().all(|order| order.iter().any(|field| field == name))
    }

    /// Whether the fake was seen to put `first` ahead of `second`, and never behind it.
    pub fn precedes(&self, first: &str, second: &str) -> bool {
        let is_ahead = |order: &Vec<String>| {
            let place = |name| order.iter().position(|field| field == name);
            Some(place(first)? < place(second)?)
        };
        self.orders.iter().filter_map(is_ahead).reduce(|all, next| all && next).unwrap_or(false)
    }
}
