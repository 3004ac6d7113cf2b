//! A stand-in for webhook.
