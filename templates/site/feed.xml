<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
  <id>{{ site.url }}</id>
  <title>{{ site.title }}</title>
  {%- if site.description %}
  <subtitle>{{ site.description }}</subtitle>
  {%- endif %}
  <author><name>{{ site.author or site.title }}</name></author>
  <link href="{{ site.url }}"/>
  <link href="{{ url }}" rel="self" type="application/atom+xml"/>
  <updated>{{ posts[0].date if posts else "1970-01-01T00:00:00Z" }}</updated>
  {%- for post in posts %}
  <entry>
    <id>{{ site.url }}posts/{{ post.slug }}/</id>
    <title>{{ post.title }}</title>
    <link href="{{ site.url }}posts/{{ post.slug }}/"/>
    <published>{{ post.date }}</published>
    <updated>{{ post.date }}</updated>
    <summary>{{ post.summary }}</summary>
  </entry>
  {%- endfor %}
</feed>
