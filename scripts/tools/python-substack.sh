# python-substack: an independent Substack client, and the peer for Markdown conversion.
python3 -m venv .
bin/pip install --quiet python-substack==0.10.0
