// Focuses a field and selects all that it holds.
(selector) => {
  const field = document.querySelector(selector);
  if (!field) throw new Error(`nothing matches ${selector}`);
  field.focus();
  if (document.activeElement !== field) throw new Error(`${selector} does not take text`);
  if (field.select) field.select();
  else getSelection().selectAllChildren(field);
}
