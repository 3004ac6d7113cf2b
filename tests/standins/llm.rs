//! A stand-in for llm.
