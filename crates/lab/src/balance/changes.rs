//! The keys in which two rule sets differ.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};
use tilewright_blocks::{RuleSet, Rules};

/// A key whose value differs. Null stands for an absent one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// With a dot for each level, such as `scoring.combo`.
    pub key: String,
    /// Its value before.
    pub baseline: Value,
    /// Its value on test.
    pub rules: Value,
    #[serde(skip)]
    path: Vec<String>,
}

impl Change {
    pub(super) fn all(baseline: &RuleSet, rules: &RuleSet) -> Vec<Self> {
        Self::under(Vec::new(), &in_full(baseline), &in_full(rules))
    }

    fn under(path: Vec<String>, baseline: &Value, rules: &Value) -> Vec<Self> {
        if baseline == rules {
            return Vec::new();
        }
        let (Value::Object(before), Value::Object(after)) = (baseline, rules) else {
            let (key, baseline, rules) = (path.join("."), baseline.clone(), rules.clone());
            return vec![Self { key, baseline, rules, path }];
        };
        let keys = after.keys().chain(before.keys().filter(|&key| !after.contains_key(key)));
        let of_key = |key: &String| {
            Self::under(path.iter().chain([key]).cloned().collect(), &baseline[key], &rules[key])
        };
        keys.flat_map(of_key).collect()
    }

    /// The rules with those changes undone, if they can then be played.
    pub(super) fn undone(changes: &[&Self], rules: &RuleSet) -> Option<Arc<Rules>> {
        let mut whole = in_full(rules);
        for Self { path, baseline, .. } in changes {
            let (key, parents) = path.split_last()?;
            let parent =
                parents.iter().fold(&mut whole, |value, key| &mut value[key]).as_object_mut()?;
            match baseline {
                Value::Null => parent.remove(key),
                value => parent.insert(key.clone(), value.clone()),
            };
        }
        Rules::new(serde_json::from_value(whole).ok()?).ok()
    }
}

/// With the keys that are left out while they have their defaults.
fn in_full(rules: &RuleSet) -> Value {
    let mut whole = json!(rules);
    whole["start_level"] = json!(rules.start_level);
    whole["half_turn"] = json!(rules.half_turn);
    whole["kicks"] = json!(rules.kicks);
    whole["all_spin"] = json!(rules.all_spin);
    whole["attack"] = json!(rules.attack);
    whole["garbage"] = json!(rules.garbage);
    whole
}
