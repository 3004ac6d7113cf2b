//! The llm client.
