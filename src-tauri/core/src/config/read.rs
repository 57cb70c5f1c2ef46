//! Reads YAML as people write it, over the defaults. The defaults' shape says what each key takes.

use std::fmt;

use serde::Deserialize;
use serde_json::{Map, Value as Json};
use serde_yaml::Value as Yaml;
use yaml_edit::YamlFile;

use super::key::{line_of, normalize_key};
use super::{Config, Fault, size};
use crate::util::text;

const WARNINGS_LIMIT: usize = 20;

#[derive(Debug)]
pub struct Parsed {
    pub config: Config,
    pub warnings: Vec<Fault>,
}

pub fn parse(text: &str) -> Result<Parsed, Fault> {
    let defaults = serde_json::json!(Config::default());
    let mut found = Found::default();
    let walked = found.walk(&defaults, &document(text)?, &mut Vec::new());

    let file = std::cell::LazyCell::new(|| YamlFile::from_str_relaxed(text).0);
    let locate = |(key, message): KeyError| Fault { line: line_of(text, &file, &key), message };
    walked.map_err(locate)?;
    let config = apply(&defaults, &found.values).map_err(|all| {
        // Each value is tried alone, to name the one at fault.
        let mut alone = found.values.chunks(1).map(|value| (&value[0].0, apply(&defaults, value)));
        let culprit = alone.find_map(|(key, result)| Some(key_error(key, result.err()?)));
        locate(culprit.unwrap_or_else(|| key_error(&[], all)))
    })?;
    Ok(Parsed { config, warnings: found.unknown.into_iter().map(locate).collect() })
}

/// Checks one value for the key at `path`, and returns `config` with it.
pub fn with_value(config: &Config, path: &[&str], value: &Json) -> Result<Config, String> {
    let current = serde_json::json!(config);
    let known = path.iter().try_fold(&current, |section, key| section.get(key));
    let known = known.filter(|known| !known.is_object()).ok_or("there is no such setting")?;
    let value = serde_yaml::to_value(value).map_err(|error| error.to_string())?;
    let key = Vec::from_iter(path.iter().map(|key| key.to_string()));
    let value = convert(&key, known, &value)?;
    apply(&current, &[(key, value)]).map_err(|error| error.to_string())
}

/// `null` if there is no such key.
pub fn value_at(config: &Config, path: &[&str]) -> Json {
    path.iter().fold(&serde_json::json!(config), |section, key| &section[key]).clone()
}

fn document(text: &str) -> Result<Yaml, Fault> {
    size::check(text).map_err(|fault| paste_error(text, &fault).unwrap_or(fault))?;
    let mut document: Yaml = serde_yaml::from_str(text)
        .map_err(|error| repeated_key(text, &error).unwrap_or_else(|| error.into()))?;
    document.apply_merge()?;
    Ok(document)
}

/// The parser names the line on which the section begins, not that of the key.
fn repeated_key(text: &str, error: &serde_yaml::Error) -> Option<Fault> {
    let message = error.to_string();
    let (section, rest) = message.split_once("duplicate entry with key \"")?;
    let sections = section.trim_end_matches(": ").split_terminator('.');
    let key = Key::from_iter(sections.chain(rest.split('"').next()).map(normalize_key));
    let (_, message) = key_error(&key, "it is written twice; keep one, and move the rest into it");
    let line = line_of(text, &YamlFile::from_str_relaxed(text).0, &key);
    let line = line.max(error.location().map(|place| place.line()));
    Some(Fault { line, message: text::one_line(&message, 300) })
}

/// What a copy from a web page or a chat brings along. The parser fails there or a line later.
fn paste_error(text: &str, fault: &Fault) -> Option<Fault> {
    let mut nearby = text.lines().zip(1..=fault.line?).skip(fault.line?.saturating_sub(2));
    nearby.find_map(|(line, number)| {
        let message = if line.starts_with("```") {
            "``` is Markdown, not YAML; remove the lines that start with it"
        } else if line.trim_ascii_start().starts_with('\u{a0}') || line.contains(":\u{a0}") {
            "it has a no-break space; type a plain space in its place"
        } else {
            return None;
        };
        Some(Fault { line: Some(number), message: message.into() })
    })
}

type Key = Vec<String>;
type KeyError = (Key, String);

fn key_error(key: &[String], problem: impl fmt::Display) -> KeyError {
    let name = if key.is_empty() { "the file".into() } else { key.join(".") };
    (key.to_vec(), format!("{name}: {problem}"))
}

#[derive(Default)]
struct Found {
    values: Vec<(Key, Json)>,
    unknown: Vec<KeyError>,
}

impl Found {
    fn walk(&mut self, known: &Json, given: &Yaml, path: &mut Key) -> Result<(), KeyError> {
        match (known, given) {
            (_, Yaml::Null) => {}
            (Json::Object(known), Yaml::Mapping(given)) => {
                for (key, value) in given {
                    let key = normalize_key(&scalar(key).unwrap_or_default());
                    path.push(key.clone());
                    match known.get(&key) {
                        Some(known) => self.walk(known, value, path)?,
                        None if self.unknown.len() < WARNINGS_LIMIT => {
                            self.unknown.push((path.clone(), unknown_key(path)));
                        }
                        None => {}
                    }
                    path.pop();
                }
            }
            (Json::Object(_), Yaml::Sequence(items)) if items.is_empty() => {}
            (Json::Object(known), _) => {
                let example = known.keys().next().map_or("", String::as_str);
                return Err(key_error(
                    path,
                    format!("expected keys under it, like '{example}: …'"),
                ));
            }
            _ => {
                let value =
                    convert(path, known, given).map_err(|problem| key_error(path, problem))?;
                self.values.push((path.clone(), value));
            }
        }
        Ok(())
    }
}

fn convert(key: &[String], known: &Json, given: &Yaml) -> Result<Json, String> {
    if known.is_array() {
        let form = match key == ["remotes"] {
            true => {
                "each host has a name, and its command is one line, like {name: box, command: ssh box}"
            }
            false => "each rule names an agent, a project or a reason, like {agent: codex}",
        };
        let items = given.as_sequence().map_or(std::slice::from_ref(given), Vec::as_slice);
        return items.iter().map(|item| fields(item).ok_or(form.to_owned())).collect();
    }
    let text =
        scalar(given).ok_or("expected one value; put text that starts with { or [ in quotes")?;
    let word = text.trim().to_lowercase();
    let not = |form: &str| format!("'{}' is not {form}", text::one_line(&text, 40));
    match known {
        // Only a tool's switch is `null` by default.
        Json::Bool(_) | Json::Null => match word.as_str() {
            "true" | "yes" | "on" | "y" | "1" => Ok(true.into()),
            "false" | "no" | "off" | "n" | "0" => Ok(false.into()),
            _ => Err(not("true or false")),
        },
        Json::Number(_) => {
            let (digits, scale) =
                word.strip_suffix('%').map_or((&*word, 1.0), |digits| (digits, 100.0));
            let number = digits.trim().replace(',', ".").parse::<f64>().ok();
            let number = number.filter(|number| number.is_finite());
            number.map(|number| (number / scale).into()).ok_or_else(|| not("a number"))
        }
        _ => Ok(text.into()),
    }
}

/// One item of a list.
fn fields(given: &Yaml) -> Option<Json> {
    let mut fields = Map::new();
    for (key, value) in given.as_mapping()? {
        let key = normalize_key(&scalar(key)?);
        // An empty sound is silence.
        let value = scalar(value).filter(|value| key == "sound" || !value.trim().is_empty())?;
        fields.insert(key, value.trim().into());
    }
    (!fields.is_empty()).then(|| fields.into())
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) => Some(text.clone()),
        Yaml::Bool(flag) => Some(flag.to_string()),
        Yaml::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn apply(base: &Json, values: &[(Key, Json)]) -> serde_json::Result<Config> {
    let mut merged = base.clone();
    for (key, value) in values {
        *key.iter().fold(&mut merged, |section, key| &mut section[key]) = value.clone();
    }
    Config::deserialize(merged)
}

fn unknown_key(path: &[String]) -> String {
    fn all_keys(section: &Json, prefix: &str, keys: &mut Vec<String>) {
        for (key, value) in section.as_object().into_iter().flatten() {
            keys.push(format!("{prefix}{key}"));
            all_keys(value, &format!("{prefix}{key}."), keys);
        }
    }
    let name = text::one_line(&path.join("."), 80);
    let mut known = Vec::new();
    all_keys(&serde_json::json!(Config::default()), "", &mut known);
    // The last parts count most, so that a good key in the wrong section is found too.
    let last = |key: &str| key.rsplit('.').next().unwrap_or_default().to_owned();
    let distance = |key: &&String| {
        (strsim::damerau_levenshtein(&last(key), &last(&name)), strsim::levenshtein(key, &name))
    };
    let nearest = known.iter().min_by_key(distance).map_or("", String::as_str);
    format!("unknown key '{name}' has no effect; the nearest known one is '{nearest}'")
}
