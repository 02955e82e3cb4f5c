//! Gives each input to every parser, since scenarios, traces and replies all hold action strings.

#![no_main]

use llm_driver::fuzzing;

libfuzzer_sys::fuzz_target!(|text: &str| {
    text.lines().for_each(fuzzing::action);
    fuzzing::reply(text);
    fuzzing::trace(text);
    fuzzing::scenario(text);
});
