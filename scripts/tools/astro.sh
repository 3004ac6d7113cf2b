# Astro: builds the bundles of `layout: astro`.
npm install --prefix . --silent --save-exact astro@7.5.8
