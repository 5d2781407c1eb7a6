//! What the playground's page asks of the language, as JSON. It is no part of the public API.
//!
//! `playground/page/messages.d.ts` gives the shape of each request and reply.

mod drawing;
mod editing;
mod places;
mod running;

use std::io::Write;

use serde_json::{Value, json};

pub use crate::budget::watch_process;
use crate::examples::EXAMPLES;
use crate::explain::explain;

/// A run reads `input` and prints to `output`. A trace is written there too.
pub fn answer(request: &str, input: &[u8], output: &mut dyn Write) -> String {
    let request: Value = serde_json::from_str(request).expect("the page sends JSON");
    let source = request["program"].as_str().unwrap_or_default();
    let offset = request["offset"].as_u64().unwrap_or(0) as usize;
    let reply = match request["ask"].as_str().unwrap_or_default() {
        "examples" => examples(),
        "explain" => json!(explain(request["topic"].as_str().unwrap_or_default()).ok()),
        "check" => editing::check(source),
        "hover" => editing::hover(source, offset),
        "complete" => editing::complete(source, offset),
        "format" => editing::format(source),
        "run" => running::with_program(&request, |job| job.run(input, output)),
        "trace" => running::with_program(&request, |job| job.trace(input, output)),
        "generate" => running::with_program(&request, |job| job.generate()),
        other => panic!("the page asked for `{other}`"),
    };
    reply.to_string()
}

fn examples() -> Value {
    let described = EXAMPLES.iter().map(|example| {
        json!({ "name": example.name, "summary": example.summary(), "program": example.program, "input": example.input })
    });
    described.collect()
}
