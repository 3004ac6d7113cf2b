//! Tests against outside data (real articles, specifications, recordings) and outside programs.

mod blog;
mod corpus;
mod guards;
mod markdown;
mod production;
mod publishing;
mod replies;
mod unattended;
