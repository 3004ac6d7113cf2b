// Loads each line of standard input as a document in the schema of Substack's editor, and prints
// for each "ok" or what is wrong. The argument is the folder that holds prosemirror-model.
const { Schema } = require(`${process.argv[2]}/node_modules/prosemirror-model`);

const required = (...names) => Object.fromEntries(names.map((name) => [name, {}]));
const optional = (...names) => Object.fromEntries(names.map((name) => [name, { default: null }]));
const block = (content, more) => ({ group: "block", content, ...more });
const atom = (attrs) => ({ group: "inline", inline: true, attrs });

const schema = new Schema({
  nodes: {
    doc: { content: "block+ footnote*" },
    paragraph: block("inline*"),
    heading: block("inline*", { attrs: required("level") }),
    blockquote: block("(paragraph | bullet_list | ordered_list)+"),
    bullet_list: block("list_item+"),
    ordered_list: block("list_item+", { attrs: required("start", "order") }),
    list_item: { content: "paragraph (bullet_list | ordered_list)*" },
    horizontal_rule: block(""),
    highlighted_code_block: block("text?", { marks: "", attrs: required("language") }),
    latex_block: block("", { attrs: required("persistentExpression", "dirty") }),
    captionedImage: block("image2 caption?"),
    // A node that another must hold needs defaults. One left out shows as a change on loading.
    image2: {
      attrs: optional(
        "src", "width", "height", "bytes", "type", "alt", "title", "href", "imageSize", "resizeWidth",
        "fullscreen", "srcNoWatermark", "belowTheFold", "topImage", "internalRedirect",
      ),
    },
    caption: { content: "inline*" },
    footnote: { content: "paragraph+", attrs: required("number") },
    text: { group: "inline" },
    hard_break: atom({}),
    footnoteAnchor: atom(required("number")),
    latex: atom(required("expression", "persistentExpression")),
  },
  marks: {
    strong: {}, em: {}, code: {}, strikethrough: {}, superscript: {}, subscript: {},
    link: { attrs: required("href") },
  },
});

function verdict(json) {
  const doc = schema.nodeFromJSON(JSON.parse(json));
  doc.check();
  require("assert").deepEqual(doc.toJSON(), JSON.parse(json), "it changes when it is loaded");
  const numbers = { footnoteAnchor: [], footnote: [] };
  doc.descendants((node) => void numbers[node.type.name]?.push(node.attrs.number));
  return `${numbers.footnoteAnchor}` === `${numbers.footnote}` ? "ok" : "footnotes do not pair up";
}

for (const json of require("fs").readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  try {
    console.log(verdict(json));
  } catch (error) {
    console.log(error.message.split("\n")[0]);
  }
}
