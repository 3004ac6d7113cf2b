# Each target first installs what it needs, and says what that is.

.PHONY: demo rehearsal test conformance soak bench

# One article through a throwaway desk, to a page that Chrome has read.
demo:
	@scripts/setup.sh run
	cargo build --locked
	@scripts/demo.sh

# The whole desk against stand-ins for note and Substack: three addresses, and no account.
rehearsal:
	@scripts/setup.sh run
	cargo build --locked
	cargo run --locked --example rehearsal -- $(ARGS)

# Formatting, lints, and every test that needs nothing from outside the repository.
test:
	@scripts/setup.sh test
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- --deny warnings
	cargo test --locked --lib --test suite -- --include-ignored --skip conformance::

# Real articles, specifications, recordings, and other people's programs as oracles.
conformance:
	@scripts/setup.sh peers
	cargo test --locked --test suite -- --ignored conformance::

# The soak test at full length. SEED picks another run.
soak:
	@scripts/setup.sh test
	SOAK_ARTICLES=1000 SOAK_SEED=$(SEED) cargo test --locked --test suite -- --ignored --nocapture desk::soak

# Timings beside the peers. ONLY names sections, as in ONLY="render site".
bench:
	@scripts/setup.sh peers
	cargo bench --locked --bench desk -- $(ONLY)
