//! Generates `ui/types.d.ts` from the types that the commands take and return.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use deskpoke_core::config::Change;
use deskpoke_core::delivery::Attempt;
use deskpoke_core::model::Level;
use deskpoke_core::remote::LinkStatus;
use ts_rs::{TS, TypeVisitor};

use super::commands::{activity, agents, editors, preview, sessions, settings, system};

const UPDATE: &str = "UPDATE_TYPES=1 cargo test --workspace --lib window::types";

/// Each type's declaration by its name, with those of the types that it names.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && self.0.insert(T::ident(), T::decl()).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn generated() -> String {
    let mut all = Declarations::default();
    all.visit::<activity::TestResult>();
    all.visit::<agents::Agents>();
    all.visit::<editors::Editor>();
    all.visit::<preview::Preview>();
    all.visit::<preview::Sample>();
    all.visit::<sessions::SessionGroup>();
    all.visit::<settings::Findings>();
    all.visit::<settings::Snapshot>();
    all.visit::<system::AlertStatus>();
    all.visit::<Attempt>();
    all.visit::<Change>();
    all.visit::<Level>();
    all.visit::<LinkStatus>();
    let types = all.0.values().map(|it| format!("\nexport {}\n", it.replace(" \n", "\n")));
    format!("// Generated from the Rust types, by: {UPDATE}\n{}", types.collect::<String>())
}

#[test]
fn the_pages_types_are_those_of_the_rust_code() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ui/types.d.ts");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(&file, generated()).unwrap();
    }
    let committed = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
    assert!(committed == generated(), "ui/types.d.ts is stale. Run: {UPDATE}");
}
