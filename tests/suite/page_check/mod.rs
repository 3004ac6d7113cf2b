//! Tests of page_check.
