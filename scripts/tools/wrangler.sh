# Wrangler: Cloudflare's own code for serving Pages. This is its last release for Node 20.
npm install --prefix . --silent --ignore-scripts --save-exact wrangler@4.86.0
