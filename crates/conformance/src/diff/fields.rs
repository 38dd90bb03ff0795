//! Matches an object's fields with the fake's: which are missing, renamed or out of order.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::excerpt::MAX_TEXT;
use super::leeway::{Context, Leeway};
use super::shape::Shape;

/// Enough to find a place again when the nearest fields are left out.
const NEIGHBOURS: usize = 3;
const SHORTEST_STEM: usize = 4;

pub struct Matching<'a> {
    pub missing: Vec<&'a str>,
    /// The fake's name, by the real one.
    pub renamed: BTreeMap<&'a str, &'a str>,
    /// By the fake's names.
    pub moved: Vec<&'a str>,
}

impl<'a> Matching<'a> {
    pub fn of(
        context: &Context,
        shape: &'a Shape,
        real: &'a Map<String, Value>,
        may_rename: bool,
    ) -> Self {
        let absent = shape.fields.keys().map(String::as_str).filter(|it| !real.contains_key(*it));
        let absent: Vec<_> = absent.collect();
        let renamed =
            if may_rename { renames(context, shape, real, &absent) } else { BTreeMap::new() };
        let is_missing =
            |name: &&str| context.is_due(shape, name) && !renamed.values().any(|old| old == name);
        let missing = absent.into_iter().filter(is_missing).collect();
        let mut matching = Self { missing, renamed, moved: Vec::new() };
        matching.find_moved(shape, real);
        matching
    }

    pub fn fake_name(&self, real: &'a str) -> &'a str {
        self.renamed.get(real).copied().unwrap_or(real)
    }

    /// Takes out the field that is on the wrong side of most others, until the rest are in order.
    fn find_moved(&mut self, shape: &Shape, real: &'a Map<String, Value>) {
        let names = real.keys().map(|name| self.fake_name(name));
        let mut rest: Vec<_> = names.filter(|name| shape.fields.contains_key(*name)).collect();
        if shape.orders.iter().any(|order| *order == rest) {
            return;
        }
        loop {
            let conflicts = |(index, name): (usize, &&str)| {
                let ahead = rest[..index].iter().filter(|other| shape.precedes(name, other));
                let behind = rest[index + 1..].iter().filter(|other| shape.precedes(other, name));
                (ahead.count() + behind.count(), index)
            };
            match rest.iter().enumerate().map(conflicts).max() {
                Some((1.., index)) => self.moved.push(rest.remove(index)),
                _ => return,
            }
        }
    }
}

/// Nearest first.
pub fn neighbours(before: &[&str]) -> Vec<String> {
    let short = before.iter().rev().filter(|name| name.len() <= MAX_TEXT);
    short.take(NEIGHBOURS).map(|&name| name.to_owned()).collect()
}

/// A new field is an absent one renamed if its value fits, and its spelling, its place or a part of its name
/// says so. The surest sign is tried first.
fn renames<'a>(
    context: &Context,
    shape: &'a Shape,
    real: &'a Map<String, Value>,
    absent: &[&'a str],
) -> BTreeMap<&'a str, &'a str> {
    let (mut new, mut known_before) = (Vec::new(), None);
    for name in real.keys().map(String::as_str).filter(|name| name.len() <= MAX_TEXT) {
        if shape.fields.contains_key(name) {
            known_before = Some(name)
        } else {
            new.push((name, known_before))
        }
    }
    let mut new_after = BTreeMap::<_, usize>::new();
    for (_, before) in new.iter() {
        *new_after.entry(*before).or_default() += 1;
    }
    let fake_before = |old: &str| {
        let order = shape.orders.iter().find(|order| order.iter().any(|name| name == old))?;
        let before = order.iter().take_while(|name| *name != old);
        before.filter(|name| real.contains_key(*name)).last().map(String::as_str)
    };
    let fits = |old: &str, new: &str| {
        let leeway = context.of_field(old);
        // A field that may be absent anyway needs a telling value.
        let is_telling = match leeway {
            Leeway::Masked(mask) => mask.pattern.is_some() || !mask.one_of.is_empty(),
            Leeway::None => true,
            Leeway::Any => false,
        };
        (is_telling || context.is_due(shape, old))
            && context.objection(&shape.fields[old], leeway, &real[new]).is_none()
    };
    let due: Vec<_> = absent.iter().filter(|old| context.is_due(shape, old)).collect();
    let takes_its_place = |old: &str, before: Option<&str>| {
        let gone = || due.iter().filter(|other| fake_before(other) == before).count();
        fake_before(old) == before && new_after[&before] <= gone().max(1)
    };
    let is_one_for_one = new.len() == 1 && due.len() == 1;
    let is_last = |name: &str| real.keys().next_back().is_some_and(|last| last == name);
    // Any text would fit a name, so only one that the fake has given counts.
    let is_familiar = |old: &str, new: &str| {
        fits(old, new) && (!real[new].is_string() || shape.fields[old].values.contains(&real[new]))
    };
    let mut renamed = BTreeMap::new();
    for sign in 0..4 {
        for &old in absent {
            let is_it = |&&(name, before): &&(&str, Option<&str>)| {
                !renamed.contains_key(name)
                    && match sign {
                        0 => letters(name) == letters(old),
                        1 => takes_its_place(old, before) && fits(old, name),
                        2 => {
                            fake_before(old) != before && share_a_stem(old, name) && fits(old, name)
                        }
                        _ => {
                            is_one_for_one
                                && *due[0] == old
                                && is_last(name)
                                && is_familiar(old, name)
                        }
                    }
            };
            if !renamed.values().any(|taken| *taken == old)
                && let Some(&(name, _)) = new.iter().find(is_it)
            {
                renamed.insert(name, old);
            }
        }
    }
    renamed
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}

fn share_a_stem(one: &str, other: &str) -> bool {
    let (one, other) = (letters(one), letters(other));
    let mut stems = one.as_bytes().windows(SHORTEST_STEM);
    stems.any(|stem| other.as_bytes().windows(SHORTEST_STEM).any(|part| part == stem))
}
