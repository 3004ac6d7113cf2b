//! Guards on an article.
