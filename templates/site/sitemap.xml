<?xml version="1.0" encoding="utf-8"?>
{%- if parts %}
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  {%- for part in parts %}
  <sitemap><loc>{{ site.url }}{{ part }}</loc></sitemap>
  {%- endfor %}
</sitemapindex>
{%- else %}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  {%- if older is none %}
  <url><loc>{{ site.url }}</loc></url>
  {%- endif %}
  {%- for post in posts %}
  <url><loc>{{ site.url }}posts/{{ post.slug }}/</loc></url>
  {%- endfor %}
</urlset>
{%- endif %}
