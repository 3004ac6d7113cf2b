{%- macro off(given) %}{{ "" if given else "#" }}{% endmacro -%}
# The settings of this desk. A section turns its service on; remove the # before a key to set it.
# A running desk takes up changes by itself. `henshubu doctor` proves each part.
# Secrets never go here: they come from the environment, or from `henshubu login`.

# The built-in blog's name and manner.
{{ off(title) }}site:
{{ off(title) }}  title: {{ (title or "My blog") | quoted }}
#  description: What it is about
#  author: Who publishes it
#  language: ja

# The git-deployed blog. Without this section it is a local one in site/, served at `listen`.
# Layouts: site (finished pages, no build command), hugo, zola, astro.
{{ off(blog_repo) }}blog:
{{ off(blog_repo) }}  repo: {{ (blog_repo or "git@github.com:me/blog.git") | quoted }}
{{ off(blog_repo) }}  url: {{ (blog_url or "https://blog.example.com") | quoted }}
{{ off(blog_repo) }}  layout: {{ (blog_layout or "site") | quoted }}
#  branch: main
#  builds_per_month: 500

# note.com. Log in with `henshubu login note`.
{{ off(note) }}note:
{{ off(note) }}  account: {{ (note or "me") | quoted }}
#  spacing: 5m               # the least time between two posts

# Substack. Log in with `henshubu login substack`.
{{ off(substack) }}substack:
{{ off(substack) }}  publication: {{ (substack or "me") | quoted }}
#  send_email: false         # a mail to subscribers cannot be recalled
#  spacing: 5m

# ComfyUI draws covers and illustrations. Without it the desk draws title cards.
{{ off(comfyui) }}comfyui:
{{ off(comfyui) }}  servers: [{{ (comfyui or "http://127.0.0.1:8188") | quoted }}]

# An OpenAI-compatible model writes from briefs. Its key, if any, is HENSHUBU_LLM_KEY.
{{ off(llm_url) }}llm:
{{ off(llm_url) }}  base_url: {{ (llm_url or "http://127.0.0.1:11434/v1") | quoted }}
{{ off(llm_url) }}  model: {{ (llm_model or "qwen3") | quoted }}

# Notifications go to HENSHUBU_DISCORD_WEBHOOK, HENSHUBU_SLACK_WEBHOOK and HENSHUBU_WEBHOOK.
#notify:
#  events: [failed, needs_review, login, outage, stuck, limits, reply, done, digest]
#  digest_at: "09:00"

#listen: 127.0.0.1:8722      # the board; beyond loopback it needs HENSHUBU_BOARD_TOKEN
#review: [new-agent]         # these authors' articles wait for your approval
#settle: 15s                 # how long a drop with no SHA256SUMS must stay unchanged
#timezone: Asia/Tokyo        # default: this machine's
#retry: {first: 5s, longest: 30m, give_up: 24h}
