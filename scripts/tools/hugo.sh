# Hugo: builds the bundles of `layout: hugo`, and is the peer for `site build`.
micromamba create --quiet --yes --prefix ./env --channel conda-forge hugo=0.162.1
ln -s env/bin bin
