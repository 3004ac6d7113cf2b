//! Tests of unattended.
