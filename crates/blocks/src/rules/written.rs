//! Rules as a request or a file gives them: a preset, or changes to one.

use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use serde_json::{Value, json};
use tilewright_core::{Invalid, limit_json_values, limit_values, quoted};

use super::{RuleSet, Rules};

const DEFAULT_PRESET: &str = "modern";

/// These never change: leaderboards are kept by their names.
const FILES: [(&str, &str); 5] = [
    ("modern", include_str!("../../assets/rules/modern.toml")),
    ("classic", include_str!("../../assets/rules/classic.toml")),
    ("research", include_str!("../../assets/rules/research.toml")),
    ("sz", include_str!("../../assets/rules/sz.toml")),
    ("versus", include_str!("../../assets/rules/versus.toml")),
];

static PRESETS: LazyLock<[(&str, Arc<Rules>); 5]> = LazyLock::new(|| {
    FILES.map(|(name, file)| {
        let set = toml::from_str(file).expect("a preset is a whole rule set");
        (name, Rules::new(set).expect("a preset can be played"))
    })
});

/// The built-in rule sets, by name.
pub fn presets() -> impl Iterator<Item = (&'static str, &'static RuleSet)> {
    PRESETS.iter().map(|(name, rules)| (*name, &rules.set))
}

pub fn preset(name: &str) -> Result<Arc<Rules>, Invalid> {
    let found = PRESETS
        .iter()
        .find(|(own, _)| own.eq_ignore_ascii_case(name))
        .map(|(_, rules)| rules.clone());
    found.ok_or_else(|| {
        let names = FILES.map(|(name, _)| name).join(", ");
        Invalid::rules(format!("{} is not one of the presets {names}", quoted(name)))
    })
}

impl Rules {
    /// The name of the preset that these rules equal.
    pub fn preset_name(&self) -> Option<&'static str> {
        presets().find(|(_, set)| **set == self.set).map(|(name, _)| name)
    }
}

/// A preset's name (default `modern`), or an object that merges over its `preset` key by key, with
/// lists replaced whole: `{"preset": "research", "height": 10}`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = BlocksWrittenRules, value_type = Value, examples("modern")))]
pub struct WrittenRules(pub Value);

impl WrittenRules {
    /// Reads a file's text, as JSON if it opens with a brace and otherwise as TOML.
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        let value = match text.trim_start().chars().next() {
            None => Err("it is empty".to_owned()),
            Some('{') => {
                limit_json_values(text.as_bytes())?;
                serde_json::from_str(text).map_err(|error| format!("not JSON: {error}"))
            }
            Some(_) => {
                // Every value follows one of these, and a dotted key makes a table at each dot.
                limit_values(text.matches(['=', ',', '[', '.']))?;
                toml::from_str(text).map_err(|error| {
                    let before =
                        error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
                    format!(
                        "not TOML: line {}: {}",
                        before.matches('\n').count() + 1,
                        error.message()
                    )
                })
            }
        };
        value.map(Self).map_err(Invalid::rules)
    }

    /// The preset that these rules are, or change.
    pub fn preset(&self) -> Self {
        match &self.0 {
            Value::String(text) if text.trim_start().starts_with('{') => {
                Self::parse(text).map_or_else(|_| Self::default(), |rules| rules.preset())
            }
            Value::Object(changes) => Self(changes.get("preset").cloned().unwrap_or_default()),
            _ => self.clone(),
        }
    }

    /// Merges and checks them.
    ///
    /// ```
    /// use tilewright_blocks::WrittenRules;
    ///
    /// let rules = WrittenRules::parse("preset = 'classic'\nwidth = 6")?.resolve()?;
    /// assert_eq!((rules.width, rules.height), (6, 20));
    /// # Ok::<(), tilewright_blocks::Invalid>(())
    /// ```
    pub fn resolve(&self) -> Result<Arc<Rules>, Invalid> {
        match &self.0 {
            Value::Null => preset(DEFAULT_PRESET),
            // A URL carries an object as text.
            Value::String(text) if text.trim_start().starts_with('{') => {
                Self::parse(text)?.resolve()
            }
            Value::String(name) => preset(name),
            Value::Object(changes) => {
                let mut changes = changes.clone();
                let base = match changes.remove("preset") {
                    None | Some(Value::Null) => preset(DEFAULT_PRESET),
                    Some(Value::String(name)) => preset(&name),
                    Some(_) => Err(Invalid::rules("expected a preset's name")),
                };
                let mut whole = json!(base.map_err(|error| error.within("preset"))?.set);
                merge(&mut whole, changes.into());
                let set = serde_path_to_error::deserialize(whole);
                Rules::shared(set.map_err(|error| Invalid::rules(Invalid::from(error).detail))?)
            }
            _ => Err(Invalid::rules("expected a preset's name or an object")),
        }
    }
}

fn merge(base: &mut Value, changes: Value) {
    match (base, changes) {
        (Value::Object(base), Value::Object(changes)) => {
            changes
                .into_iter()
                .for_each(|(key, change)| merge(base.entry(key).or_insert(Value::Null), change));
        }
        (base, change) => *base = change,
    }
}
