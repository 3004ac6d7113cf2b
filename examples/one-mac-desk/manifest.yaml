title: 一台のMacを編集部にする
description: 原稿フォルダを置くだけで、挿絵から公開、読めるかどうかの確認まで進む仕組みの考え方。
author: example
genre: editorial
tags: [AI, 自動化, 編集]
illustrations:
  - {chapter: 1, file: images/flow.svg, caption: 原稿は受付から確認まで、一方向に流れる}
