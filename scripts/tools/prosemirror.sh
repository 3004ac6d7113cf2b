# prosemirror-model: the library under Substack's editor, which checks documents against a schema.
npm install --silent --no-audit --no-fund --prefix . prosemirror-model@1.26.0
