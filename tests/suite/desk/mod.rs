//! The desk itself: intake, steering, the audit log, and surviving what goes wrong.

mod crashes;
