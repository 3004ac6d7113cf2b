# mcp: the official Python SDK of the Model Context Protocol, as an independent client.
python3 -m venv .
bin/pip install --quiet mcp==2.4.1
