# playwright-core: the peer for the page check. It drives the Chrome that is already installed.
npm install --silent --no-audit --no-fund --prefix . playwright-core@1.66.1
