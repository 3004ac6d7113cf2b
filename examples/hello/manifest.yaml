# The title comes from the heading in article.md, and the desk draws the cover.
author: example
tags: [henshubu]
