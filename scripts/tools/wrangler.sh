# Wrangler: Cloudflare's own code for serving Pages.
npm install --prefix . --silent --ignore-scripts --save-exact wrangler@4.178.0
