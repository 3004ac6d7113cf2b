# Astro: builds the bundles of `layout: astro`.
npm install --prefix . --silent --save-exact astro@5.18.2
