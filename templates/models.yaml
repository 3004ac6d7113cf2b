# The model ledger: what each `genre` is drawn with. A desk's own templates/models.yaml replaces it.
# Checkpoints are named differently on different download sites; `henshubu doctor` compares these
# names with what your servers have. An edit here never redraws a picture that exists.

default: photo

genres:
  photo:
    aliases: [news, cinematic]
    about: Photographs of places, objects and events
    checkpoint: Juggernaut-XL_v9_RunDiffusionPhoto_v2.safetensors
    workflow: sdxl
    sampler: dpmpp_2m
    scheduler: karras
    steps: 32
    cfg: 5
    sizes: {cover: 1344x704, illustration: 1344x768}
    prefix: editorial photograph
    suffix: natural light, fine detail
    negative: text, lettering, logo, watermark, signature, nsfw, nudity, deformed, blurry

  draft:
    about: Quick, rough pictures for notes and trials
    checkpoint: sdxl_lightning_4step.safetensors
    workflow: sdxl
    sampler: euler
    scheduler: sgm_uniform
    steps: 4
    cfg: 1 # At 1, a negative prompt has no effect.
    sizes: {cover: 1344x704, illustration: 1344x768}
    suffix: simple composition

  editorial:
    aliases: [painting, concept]
    about: Painted illustrations for essays, opinion and abstract or technical subjects
    # Artisan XL has no usual file name or recommended settings; these are common SDXL values.
    checkpoint: ArtisanXL.safetensors
    workflow: sdxl
    sampler: dpmpp_2m
    scheduler: karras
    steps: 30
    cfg: 6
    sizes: {cover: 1344x704, illustration: 1344x768}
    prefix: editorial illustration
    suffix: painterly, restrained palette, clear composition
    negative: text, lettering, logo, watermark, signature, nsfw, nudity, photograph, clutter

  anime:
    aliases: [character]
    about: Anime-style characters and scenes
    # Pony's licence restricts commercial use; read it first. It needs clip skip 2, as sdxl.json has.
    checkpoint: ponyDiffusionV6XL_v6StartWithThisOne.safetensors
    workflow: sdxl
    sampler: euler_ancestral
    scheduler: normal
    steps: 25
    cfg: 7
    sizes: {cover: 1344x704, illustration: 1344x768}
    prefix: score_9, score_8_up, score_7_up, score_6_up, score_5_up, score_4_up, rating_safe, source_anime
    negative: rating_explicit, rating_questionable, nsfw, nudity, text, logo, watermark, signature
